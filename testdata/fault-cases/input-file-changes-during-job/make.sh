seq 300000 >t.txt
printf '%s\n' '#!/bin/sh' "dd if=/dev/null of='$PWD/t.txt' bs=1 seek=1000 2>/dev/null" 'wc -l' >m.sh
echo 'step -input input -output n -files m.sh -mapper m.sh -numReduceTasks 0; result n' >job.sh
