site_name: lexsmith
site_description: Train, apply and audit legal text classifiers on your own machine.
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
validation:
  omitted_files: warn
  anchors: warn
nav:
  - index.md
  - Tutorials:
      - tutorials/review-a-contract.md
      - tutorials/train-a-classifier.md
      - tutorials/audit-a-classifier.md
  - How-to guides:
      - review.md
      - summary.md
      - compare.md
      - playbooks.md
      - redline.md
      - overrulings.md
      - training.md
      - predicting.md
      - augment.md
      - prompting.md
      - judgment.md
      - extract.md
      - audit.md
      - mitigate.md
      - workbench.md
      - scale.md
  - Reference:
      - reference.md
      - formats.md
      - documents.md
      - language-models.md
      - benchmarks.md
  - Explanation:
      - contracts-model.md
      - papers.md
      - experiments.md
      - architecture.md
      - development.md
