# fairseq for the CPU. It needs an older Python than Snakemake, hence an environment of its own.
channels:
  - conda-forge
dependencies:
  - python =3.10
  - fairseq =0.12.3
  - pytorch-cpu =2.10
  - safetensors
