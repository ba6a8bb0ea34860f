# fairseq for NVIDIA GPUs. On a login node without one, set CONDA_OVERRIDE_CUDA=12.9 to make it.
channels:
  - conda-forge
dependencies:
  - python =3.10
  - fairseq =0.12.3
  - pytorch-gpu =2.10
  - safetensors
