//! How much memory a task may take where it runs.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Hadoop's usual container, and what is left of it for a program beside the JVM.
pub const CONTAINER_MIB: u64 = 1024;
pub const PROGRAM_MIB: u64 = 150;

/// On a cluster it is a share of the container. Elsewhere the tasks, one for each core, share half
/// of the memory, and the sorter and the file cache have the rest.
pub fn mib() -> u64 {
    let of_machine = || {
        let cores = std::thread::available_parallelism().ok()?.get() as u64;
        let read = |path: &Path| fs::read_to_string(path).ok();
        Some((linux_bytes(read).or_else(bsd_bytes)? >> 20) / 2 / cores)
    };
    in_container(|name| std::env::var(name).ok()).or_else(of_machine).unwrap_or(PROGRAM_MIB).max(1)
}

/// It goes by the smaller container, since mappers cut up the work for reducers.
fn in_container(setting: impl Fn(&str) -> Option<String>) -> Option<u64> {
    setting("mapreduce_framework_name").filter(|name| name != "local")?;
    // Hadoop writes -1 for the usual size.
    let size = |name| setting(name).and_then(|mib| mib.parse().ok()).unwrap_or(CONTAINER_MIB);
    let smaller = size("mapreduce_map_memory_mb").min(size("mapreduce_reduce_memory_mb"));
    Some(smaller * PROGRAM_MIB / CONTAINER_MIB)
}

/// The least of the machine's memory and the limits of this process's cgroups and their parents.
fn linux_bytes(read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
    let kib: u64 = read("/proc/meminfo".as_ref())?.split_whitespace().nth(1)?.parse().ok()?;
    let mut least = kib << 10;
    for line in read("/proc/self/cgroup".as_ref()).unwrap_or_default().lines() {
        let (root, group, file) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", group, "memory.max"),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"),
            _ => continue,
        };
        let limit = |group| read(&Path::new(root).join(group).join(file))?.trim().parse().ok();
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        least = groups.filter_map(limit).fold(least, u64::min);
    }
    Some(least)
}

fn bsd_bytes() -> Option<u64> {
    let name = if cfg!(target_os = "macos") { "hw.memsize" } else { "hw.physmem" };
    let printed = Command::new("sysctl").args(["-n", name]).output().ok()?.stdout;
    String::from_utf8(printed).ok()?.trim().parse().ok()
}

#[test]
fn a_task_on_a_cluster_goes_by_its_container() {
    let with = |framework: &str, map: &str, reduce: &str| {
        in_container(|name| match name {
            "mapreduce_framework_name" => Some(framework.into()),
            "mapreduce_map_memory_mb" => Some(map.into()),
            _ => Some(reduce.into()),
        })
    };
    assert_eq!(with("yarn", "-1", "-1"), Some(150));
    assert_eq!(with("yarn", "4096", "2048"), Some(300));
    assert_eq!(with("local", "4096", "4096"), None);
}

#[test]
fn the_tightest_cgroup_limits_the_machine() {
    let with = |groups: &str| {
        linux_bytes(|path| {
            Some(String::from(match path.to_str()? {
                "/proc/meminfo" => "MemTotal:  8 kB\nMemFree:  1 kB\n",
                "/proc/self/cgroup" => groups,
                "/sys/fs/cgroup/a/b/memory.max" => "max\n",
                "/sys/fs/cgroup/a/memory.max" => "5000\n",
                "/sys/fs/cgroup/memory/memory.limit_in_bytes" => "3000\n",
                _ => return None,
            }))
        })
    };
    assert_eq!(["0::/c", "0::/a/b", "4:memory:/d\n0::/"].map(with), [8192, 5000, 3000].map(Some));
}
