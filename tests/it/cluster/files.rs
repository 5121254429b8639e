//! Inputs, outputs and work folders on HDFS.

use super::{on_yarn, text, write_program};
use crate::support::sorted;

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn inputs_and_outputs_can_be_on_hdfs() {
    let sandbox = on_yarn();
    // The large file is read in place, and the small ones by way of this machine.
    sandbox.write("in/large, {é} [1]*.txt", text(50_000, 500));
    sandbox.write("in/nested/utf-16.txt", b"\xff\xfes\0m\0a\0l\0l\0");
    sandbox.write("in/_hidden/not-read", "hidden");
    sandbox.write("here.txt", "from here\n");
    sandbox.run("echo packed | gzip >in/a.gz; LC_ALL=C.UTF-8 hadoop fs -put in uri-in");
    sandbox.run("hadoop fs -mkdir /uri-tmp /uri");
    let on_hadoop = |line| format!("mrp wordcount --engine hadoop --cluster-tmp /uri-tmp {line}");
    let result = || sorted(&sandbox.run("hadoop fs -cat '/uri/new/out/part-*'"));

    sandbox.run(&on_hadoop("uri-in here.txt -o hdfs:///uri/new/out"));
    assert_eq!(result(), sorted(&sandbox.run("mrp wordcount in here.txt")));

    for (line, complaint) in [
        ("here.txt -o hdfs:///uri/new/out", "already exists"),
        ("here.txt -o hdfs:///uri --overwrite", "holds something else"),
        ("hdfs:///uri/new/out -o hdfs:///uri/new/out --overwrite", "would replace the input"),
        ("hdfs:///nowhere", "hdfs:///nowhere: no such file or folder"),
    ] {
        let said = sandbox.error(&on_hadoop(line));
        assert!(said.contains(complaint), "{said}");
    }

    sandbox.run(&on_hadoop("here.txt -o hdfs:///uri/new/out --overwrite"));
    assert_eq!(result(), "from\t1\nhere\t1\n");
    assert_eq!(
        sandbox.run("hadoop fs -ls -C -R /uri /uri-tmp"),
        "/uri/new\n/uri/new/out\n/uri/new/out/_SUCCESS\n/uri/new/out/part-00000\n"
    );
    assert_eq!(sandbox.leftovers(), [""; 0]);
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn each_table_keeps_its_own_layout_wherever_it_is() {
    let sandbox = on_yarn();
    sandbox.write("large.csv", "Object,size\n".to_owned() + &"a,1\nb,2\n".repeat(140_000));
    sandbox.write("here.tsv", "size\tObject\n7\tc\n");
    sandbox.run("hadoop fs -put large.csv /large.csv");
    let job = "mrp mean hdfs:///large.csv here.tsv --key Object --value size --engine hadoop";
    let expected = sandbox.run("mrp mean large.csv here.tsv --key Object --value size");
    assert_eq!(expected.lines().count(), 3);
    assert_eq!(sandbox.run(job), expected);
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn an_index_made_on_hdfs_can_be_searched() {
    let sandbox = on_yarn();
    sandbox.write("fish/one", "one fish, two fish");
    sandbox.write("fish/two", "red fish, blue fish");
    sandbox.run("hadoop fs -put fish /fish; mrp index /fish --engine hadoop -o hdfs:///fish-index");
    let found = sandbox.run("hadoop fs -get /fish-index; mrp search fish-index --boolean red");
    assert_eq!(found, "/fish/two\n");
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn a_script_of_ones_own_gets_its_files_settings_and_counters() {
    let sandbox = on_yarn();
    let program = "#!/bin/sh\ncat >/dev/null\necho reporter:counter:mrp,tasks,1 >&2\n\
                   printf '%s\\t%s\\n' \"$my_setting\" \"${CLIENT_ONLY-unset}\"\n";
    write_program(&sandbox, "my programs/show", program);
    sandbox.write("in", "a\nb\n");
    sandbox.write(
        "job.sh",
        "step -input input -output out -files 'my programs/show' -mapper show -numReduceTasks 0\n\
         counter out tasks >tasks\n\
         hadoop fs -ls -d '/own-tmp/*' >work\n\
         result out\n",
    );
    sandbox.run("hadoop fs -mkdir /own-tmp");
    sandbox.run(
        r#"CLIENT_ONLY=1 mrp run job.sh in -o out --engine hadoop --cluster-tmp /own-tmp \
           --split-size 2 -D "my.setting=é 'a' \"b\"""#,
    );
    assert_eq!(sandbox.list("out"), ["_SUCCESS", "part-00000", "part-00001"]);
    assert_eq!(sandbox.run("cat out/part-*"), "é 'a' \"b\"\tunset\n".repeat(2));
    assert_eq!(sandbox.run("cat tasks"), "2\n");
    assert_eq!(sandbox.run("cut -c 1-10 work"), "drwx------\n");
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn a_script_of_ones_own_ships_a_named_file_without_its_neighbours() {
    let sandbox = on_yarn();
    sandbox.write("data/deep/list.sh", "cat >/dev/null; find data/ -type f ! -name '.*.crc'\n");
    sandbox.write("data/private.txt", "not for the cluster\n");
    sandbox.write("data/models/a", "a\n");
    sandbox.write("in", "a\n");
    let step = "step -input input -mapper 'sh data/deep/list.sh data/models data/deep/list.sh'";
    let steps = format!(
        "{step} -output named\n{step} -output all -files data/\n\
         step -input named -input all -output both -mapper cat -reducer 'uniq -c'\nresult both\n"
    );
    sandbox.write("job.sh", steps);
    let counted = sandbox.run("mrp run job.sh in --engine hadoop | awk '{ print $1, $2 }'");
    assert_eq!(counted, "2 data/deep/list.sh\n2 data/models/a\n1 data/private.txt\n");
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn a_dry_run_can_be_pasted() {
    let sandbox = on_yarn();
    sandbox.write("in", "b a b\n");
    let printed =
        sandbox.run("mrp wordcount in --engine hadoop --dry-run >commands; bash -e commands");
    assert!(printed.ends_with("\na\t1\nb\t2\n"), "{printed}");
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn an_empty_folder_has_an_empty_result() {
    let job = "hadoop fs -mkdir /empty; mrp wordcount hdfs:///empty --engine hadoop -o out";
    assert_eq!(on_yarn().run(&format!("{job} && cat out/part-00000 out/_SUCCESS")), "");
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn a_file_that_is_replaced_on_hdfs_fails_the_job() {
    let sandbox = on_yarn();
    sandbox.write("large", "a\n".repeat(600_000));
    sandbox.write("job.sh", "hadoop fs -put -f large /replaced\nstep -input input -output out -mapper wc_map\nresult out\n");
    let said = sandbox
        .error("hadoop fs -put large /replaced; mrp run job.sh hdfs:///replaced --engine hadoop");
    assert!(said.contains("replaced changed during the job"), "{said}");
}
