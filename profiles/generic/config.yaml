# Any scheduler with a submit command. Needs snakemake-executor-plugin-cluster-generic, which the
# `cluster` extra installs. Add your queue and account to the submit command, which must print the
# job's id alone. A job that has left the queue counts as done if its outputs are there.
executor: cluster-generic

# SGE. The names of the parallel environment (smp) and of the resources vary from site to site,
# and many sites count mem_free for each slot. Where SGE knows GPUs, add: -l gpu={resources.gpu}
cluster-generic-submit-cmd: >-
  qsub -terse -V -cwd -j y -o .snakemake/log -S /bin/sh -N {rule} -pe smp {threads}
  -l mem_free={resources.mem_mb}M,h_rt=0:{resources.runtime}:0
cluster-generic-status-cmd: >-
  sh -c 'qstat -j "$0" >/dev/null 2>&1 && echo running || echo success'
cluster-generic-cancel-cmd: qdel

# PBS: put these in the place of the first two commands above.
# cluster-generic-submit-cmd: >-
#   qsub -V -j oe -o .snakemake/log -N {rule} -l walltime=0:{resources.runtime}:0
#   -l select=1:ncpus={threads}:mem={resources.mem_mb}mb:ngpus={resources.gpu}
# cluster-generic-status-cmd: >-
#   sh -c 'qstat "$0" >/dev/null 2>&1 && echo running || echo success'

jobs: 50
local-cores: 2   # for the small steps, which run where you start the workflow
retries: 3       # a job that hits its time limit goes on from its saved state
keep-going: true
rerun-incomplete: true
latency-wait: 60
