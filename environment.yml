# From the checkout: conda env create -f environment.yml && conda activate soundshift
name: soundshift
channels:
  - conda-forge
dependencies:
  - python=3.14
  - cmdstan=2.39.0
  - pip
  - pip:
      - --editable .
