//! The processes of one run, also those that have left its process groups, as `timeout` and
//! `setsid` do. They are found through `/proc`, so elsewhere a family is always empty.

use std::collections::HashSet;
use std::fs;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use bstr::ByteSlice;
use itertools::Itertools;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

/// What a family uses now.
pub struct Usage {
    pub memory: u64,
    pub processes: usize,
    /// The processor time since the last measurement.
    pub computed: Duration,
    /// Whether the programs are all asleep, or nothing can be known of them.
    pub is_idle: bool,
}

pub struct Family {
    /// The name of a variable that the members inherit.
    pub mark: String,
    /// In a sandbox: the only processes that are not members.
    elders: Option<HashSet<i32>>,
    /// The members of the last look, by id and time of birth.
    known: HashSet<(i32, u64)>,
    /// Their processor time, in clock ticks.
    computed: u64,
    /// No member was born before this.
    founded: u64,
}

/// A line of `/proc/PID/stat`. Times are in clock ticks.
struct Process {
    id: i32,
    state: u8,
    parent: i32,
    group: i32,
    /// With that of the children that it has waited for.
    computed: u64,
    threads: u64,
    born: u64,
    pages: u64,
}

impl Process {
    fn read(folder: &str) -> Option<Process> {
        let stat = fs::read(format!("{folder}/stat")).ok()?;
        let stat = stat.to_str_lossy();
        let fields = stat.rsplit_once(") ")?.1.split(' ').collect_vec();
        // As proc(5) numbers them.
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Process {
            id: stat.split(' ').next()?.parse().ok()?,
            state: *fields.first()?.as_bytes().first()?,
            parent: field(4)? as i32,
            group: field(5)? as i32,
            computed: (14..=17).filter_map(field).sum(),
            threads: field(20)?,
            born: field(22)?,
            pages: field(24)?,
        })
    }

    fn all_in(folder: &str) -> impl Iterator<Item = Process> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok());
        ids.filter_map(move |id| Process::read(&format!("{folder}/{id}")))
    }

    /// Whether one of its threads is running, or waits for a core or the disk.
    fn is_active(&self) -> bool {
        let is_active = |thread: &Process| b"RD".contains(&thread.state);
        let threads = format!("/proc/{}/task", self.id);
        is_active(self) || self.threads > 1 && Process::all_in(&threads).any(|it| is_active(&it))
    }

    fn has_variable(&self, name: &str) -> bool {
        let variables = fs::read(format!("/proc/{}/environ", self.id)).unwrap_or_default();
        variables.contains_str(format!("{name}="))
    }
}

impl Family {
    pub fn new() -> Family {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let founded = Process::read("/proc/thread-self").map_or(0, |this| this.born);
        let (id, number) = (std::process::id(), COUNT.fetch_add(1, Relaxed));
        let mark = format!("MRP_RUN_{id}_{founded}_{number}");
        Family { mark, elders: None, known: HashSet::new(), computed: 0, founded }
    }

    /// Takes every process that starts from now on for a member.
    pub fn claim_all(&mut self) {
        self.elders = Some(Process::all_in("/proc").map(|process| process.id).collect());
    }

    fn is_claimed(&self, process: &Process) -> bool {
        self.elders.as_ref().is_some_and(|elders| !elders.contains(&process.id))
    }

    /// The living members: those in `groups`, the marked, the known, and their descendants.
    fn members(&self, groups: &[Pid]) -> Vec<Process> {
        let own = std::process::id() as i32;
        let is_candidate = |it: &Process| {
            it.id != own && it.born >= self.founded && (it.state != b'Z' || it.threads > 1)
        };
        let (mut members, others): (Vec<_>, Vec<_>) =
            Process::all_in("/proc").filter(is_candidate).partition(|process| {
                self.is_claimed(process)
                    || groups.iter().any(|group| group.as_raw_pid() == process.group)
                    || self.known.contains(&(process.id, process.born))
                    || process.has_variable(&self.mark)
            });
        let mut children = others.into_iter().into_group_map_by(|process| process.parent);
        let mut next = 0;
        while let Some(parent) = members.get(next).map(|member| member.id) {
            members.extend(children.remove(&parent).into_iter().flatten());
            next += 1;
        }
        members
    }

    /// `groups` are those of the programs that are running.
    pub fn measure(&mut self, groups: &[Pid]) -> Usage {
        let members = self.members(groups);
        self.known = members.iter().map(|member| (member.id, member.born)).collect();
        // The time of a member that has ended passes to its parent, so the sum counts it once.
        let computed: u64 = members.iter().map(|member| member.computed).sum();
        let ticks = computed.saturating_sub(std::mem::replace(&mut self.computed, computed));
        // Programs also sleep while they wait for this process to feed them.
        let is_feeding = || {
            let this = Process::read("/proc/thread-self").map(|thread| thread.id);
            Process::all_in("/proc/self/task").any(|it| it.state == b'R' && Some(it.id) != this)
        };
        Usage {
            memory: members.iter().map(|it| it.pages).sum::<u64>()
                * rustix::param::page_size() as u64,
            processes: members.len(),
            computed: Duration::from_secs(ticks) / ticks_per_second(),
            is_idle: !members.iter().any(Process::is_active) && !is_feeding(),
        }
    }

    /// Kills the members, until no new ones appear.
    pub fn end(&mut self) {
        let mut killed = HashSet::new();
        loop {
            let members = self.members(&[]);
            self.known.extend(members.iter().map(|member| (member.id, member.born)));
            let new = members.iter().filter(|it| killed.insert((it.id, it.born))).collect_vec();
            if new.is_empty() {
                break;
            }
            for id in new.iter().filter_map(|member| Pid::from_raw(member.id)) {
                // It may have ended by itself.
                _ = kill_process(id, Signal::KILL);
            }
        }
    }

    /// The first process of a sandbox inherits its orphans, and must wait for them.
    pub fn bury_orphans(&self) {
        let own = std::process::id() as i32;
        let is_orphan = |process: &Process| process.parent == own && self.is_claimed(process);
        while self.elders.is_some()
            && let Some(orphan) = Process::all_in("/proc").find(is_orphan)
            && let Some(id) = Pid::from_raw(orphan.id)
            && kill_process(id, Signal::KILL)
                .and_then(|()| waitpid(Some(id), WaitOptions::empty()))
                .is_ok()
        {}
    }
}

fn ticks_per_second() -> u32 {
    rustix::param::clock_ticks_per_second() as u32
}
