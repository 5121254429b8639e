//! The `hadoop` engine under settings and on file systems that are not ours, in local mode.

use crate::cluster::write_program;
use crate::support::Sandbox;

/// Has `viewfs://a/data` and `viewfs://b/data` stand for the folders `a` and `b`, as two buckets might.
const ON_HADOOP: &str = "--engine hadoop -D fs.viewfs.mounttable.a.link./data=file://$PWD/a \
                         -D fs.viewfs.mounttable.b.link./data=file://$PWD/b";

/// A table of more than 1 MiB, which tasks read in place.
fn large(header: &str, row: &str) -> String {
    format!("{header}\n") + &format!("{row}\n").repeat(300_000)
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn the_place_and_level_of_a_sites_log_do_not_matter() {
    let sandbox = Sandbox::with("a/small.csv", "key,size\nx,1\n");
    sandbox.write("a/large.csv", large("key,size", "y,2"));
    sandbox.run(r#"cp -R "$HADOOP_CONF_DIR" conf"#);
    // As in Apache's Docker image.
    sandbox.run("sed -i.old -e s/System.err/System.out/ -e /=ERROR/d conf/log4j.properties");
    sandbox.write("conf/hadoop-env.sh", "export HADOOP_ROOT_LOGGER=WARN,console\n");
    let job = format!("mrp mean viewfs://a/data --key key --value size {ON_HADOOP}");
    let means = sandbox.run(&format!("HADOOP_CONF_DIR=$PWD/conf {job} | cut -f 1,2"));
    assert_eq!(means, "x\t1.0\ny\t2.0\n");
}

#[test]
#[ignore = "needs Java, Hadoop, bubblewrap and the en_US.UTF-8 locale"]
fn names_with_accents_need_no_particular_locale() {
    let sandbox = Sandbox::with("a/café.txt", "one\n");
    sandbox.write("a/plain.txt", "two\n");
    let without = |locales| {
        format!("bwrap --dev-bind / / --tmpfs /usr/lib/{locales} mrp wordcount {ON_HADOOP}")
    };
    let counts = sandbox.run(&format!("{} viewfs://a/data", without("locale/C.utf8")));
    assert_eq!(counts, "one\t1\ntwo\t1\n");
    let said = sandbox.error(&format!("{} viewfs://a/data/café.txt", without("locale")));
    assert!(said.contains("without a UTF-8 locale"), "{said}");
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn tables_with_one_path_on_two_hosts_keep_their_layouts() {
    let sandbox = Sandbox::with("a/t.csv", large("key,size", "1,2"));
    sandbox.write("b/t.csv", large("size,key", "3,4"));
    let job = "mrp mean viewfs://{a,b}/data/t.csv --key key --value size";
    assert_eq!(sandbox.run(&format!("{job} {ON_HADOOP} | cut -f 1,2")), "1\t2.0\n4\t3.0\n");
}

/// Hadoop 3.4 reads these files rightly by itself, and 2.10 does not.
#[test]
#[ignore = "needs Java and Hadoop"]
fn capital_suffixes_and_joined_bzip2_files_are_unpacked() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut rows = |key: &str| -> String {
        (0..70_000).map(|_| format!("{key},1,{:032x}\n", random.u128(..))).collect()
    };
    let sandbox = Sandbox::with("header", "key,size,padding\n");
    for key in ["gzip", "first", "second"] {
        sandbox.write(key, rows(key));
    }
    sandbox.run(
        "mkdir a; cat header gzip | gzip >a/LARGE.GZ; (cat header; echo here,1,0) | gzip >HERE.GZ
        for part in header first second; do bzip2 <$part; done >a/joined.bz2",
    );
    let counts = sandbox.run(&format!("mrp count viewfs://a/data HERE.GZ --by key {ON_HADOOP}"));
    assert_eq!(counts, "first\t70000\ngzip\t70000\nhere\t1\nsecond\t70000\n");
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn on_an_object_store_success_comes_last_and_goes_first() {
    let sandbox = Sandbox::with("a/other", "");
    // Notes what a reader of the result would find after each call.
    let spy = format!(
        "#!/bin/bash\n\"$HADOOP_HOME/bin/hadoop\" \"$@\"\nstatus=$?\ncd '{}'\n\
         echo $(ls a/out 2>/dev/null | LC_ALL=C sort) >>seen\necho \"$*\" >>calls\nexit $status\n",
        sandbox.path("").display()
    );
    write_program(&sandbox, "spy/hadoop", spy);
    let run = |word, more| {
        let job = format!("mrp wordcount - {ON_HADOOP} --reducers 1 -o viewfs://a/data/out {more}");
        sandbox.run(&format!("rm -f seen; echo {word} | PATH=$PWD/spy:$PATH {job}"));
        assert_eq!(sandbox.run("cat a/out/part-*"), format!("{word}\t1\n"));
        assert_eq!(sandbox.run("ls -A a"), "other\nout\n");
        sandbox.run("uniq seen")
    };
    let (part, whole) = ("part-00000\n", "_SUCCESS part-00000\n");
    assert_eq!(run("old", ""), ["\n", part, whole].concat());
    assert!(!sandbox.run("cat calls").contains(" -mv "));
    assert_eq!(run("new", "--overwrite"), [whole, part, "\n", part, whole].concat());
}
