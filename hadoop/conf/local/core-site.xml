<?xml version="1.0"?>
<configuration>
  <!-- with-hadoop.sh makes this private folder, and removes it afterwards. -->
  <property><name>hadoop.tmp.dir</name><value>${mrp.hadoop.tmp}/hadoop-${user.name}</value></property>
</configuration>
