# One machine with GPUs: every core, and every GPU that CUDA_VISIBLE_DEVICES shows.
cores: all
keep-going: true         # one failed variant does not stop the others
rerun-incomplete: true   # go on after a kill
# To hold the jobs' estimated memory under a total:
# resources: {mem_mb: 60000}
