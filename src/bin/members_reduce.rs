//! Label propagation in rounds: the result's lines, and each community's share in the modularity.

use mapreduce_patterns::graph::community::Modularity;
use mapreduce_patterns::graph::label::name;
use mapreduce_patterns::task;

fn main() {
    task::reducer("Read label→node→degree; write node→label", |(), task| {
        let mut modularity = Modularity::default();
        task.each_group(|label, members, out| {
            let (label, mut degrees) = (name(&label)?, 0);
            while let Some(member) = members.next() {
                let [node, degree] = member.fields();
                degrees += degree.parse::<u64>()?;
                out.emit((node, &*label));
            }
            modularity.add_community(degrees);
            Ok(())
        })?;
        modularity.count(task.out());
        Ok(())
    });
}
