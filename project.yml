title: Fields from lists, with a knowledge base and no labels
description: >
  `demo` runs offline on the small examples in assets/. `all` measures both methods on public
  data, beside the published figures: get that data first, with `spacy project assets`.
  `benchmarks` measures speed and memory, offline.

vars:
  # Where the public files are. For a copy: spacy project run all . --vars.raw FOLDER
  raw: assets/raw
  # Multiplies the benchmarks' sizes.
  scale: 1.0

directories: [assets, configs, scripts, corpus, models, results]

workflows:
  demo: [demo-convert, demo-assemble, demo-evaluate, demo-extract, demo-fill]
  all: [check, convert, assemble, evaluate, plot]
  benchmarks:
    - bench-throughput
    - bench-start
    - bench-memory
    - bench-kb
    - bench-server
    - bench-workers
    - bench-splitter
    - bench-forms
    - bench-outputs

commands:
  - name: demo-convert
    help: Turn the labelled examples into DocBins
    script:
      - python scripts/convert_demo.py assets/references.gold.jsonl assets/running-text.gold.jsonl corpus/demo

  - name: demo-assemble
    help: Assemble each config with the example bibliography, and fit it
    script:
      - python -m spacy assemble configs/ppm.cfg models/demo-joint --paths.kb assets/library.bib --paths.fit corpus/demo/references.spacy
      - python -m spacy assemble configs/published.cfg models/demo-published --paths.kb assets/library.bib --paths.fit corpus/demo/references.spacy
      - python -m spacy assemble configs/splitter.cfg models/demo-splitter --paths.kb assets/library.bib --paths.fit corpus/demo/running-text.spacy
    deps: [corpus/demo]

  - name: demo-evaluate
    help: Score those pipelines on the labelled examples
    script:
      - python -m spacy evaluate models/demo-joint corpus/demo/references.spacy --spans-key ppm --output results/demo-joint.json
      - python -m spacy evaluate models/demo-published corpus/demo/references.spacy --spans-key ppm --output results/demo-published.json
      - python -m spacy evaluate models/demo-splitter corpus/demo/running-text.spacy --spans-key ppm --output results/demo-splitter.json
    deps: [corpus/demo, models/demo-joint, models/demo-published, models/demo-splitter]

  - name: demo-extract
    help: Turn the example lists into a report and two tables
    script:
      - python -m spacy ppm extract assets/references.txt --model models/demo-joint -o results/references.html
      - python -m spacy ppm extract assets/addresses.txt --kb assets/addresses.csv -o results/addresses.csv
      - python -m spacy ppm extract assets/ingredients.txt --kb assets/ingredients.csv -o results/ingredients.csv
    deps: [models/demo-joint]

  - name: demo-fill
    help: Fill the example form from each of the example ads
    script:
      - python -m spacy ppm fill assets/ads --form assets/form.html --kb assets/submissions.csv -o results/ads.csv

  - name: check
    help: Stop if a public file is missing or damaged
    script:
      - python scripts/check_assets.py "${vars.raw}"

  - name: convert
    help: Turn the public files into DocBins and KBs
    script:
      - python scripts/convert.py "${vars.raw}" corpus/public
    deps: [scripts/convert.py, scripts/corpus.py]
    outputs: [corpus/public]

  - name: assemble
    help: Assemble and fit a pipeline for each public set and method
    script:
      - python scripts/assemble.py configs models/public
    deps: [corpus/public]

  - name: evaluate
    help: Print our figures beside Huynh and Zhou's Tables 2 to 4, and JUDIE's
    script:
      - python scripts/evaluate.py models/public results/accuracy.md
    deps: [corpus/public, models/public]

  - name: plot
    help: Draw their Figure 4, F1 against sigma for each kernel
    script:
      - python scripts/plot_kernels.py results/kernels.png
    deps: [corpus/public]

  - name: bench-throughput
    help: Time each Python interface beside trained parsers
    script:
      - python scripts/benchmarks/library.py throughput --scale ${vars.scale}

  - name: bench-start
    help: Time a short list as a whole process, compiling and the plugin's imports
    script:
      - python scripts/benchmarks/commands.py start

  - name: bench-memory
    help: Measure time and memory on long lists and on an endless stream
    script:
      - python scripts/benchmarks/commands.py memory --scale ${vars.scale}
      - python scripts/benchmarks/commands.py memory --kind citations --scale ${vars.scale}
      - python scripts/benchmarks/library.py endless --scale ${vars.scale}

  - name: bench-kb
    help: Measure KBs of a million records, and of up to 60 fields
    script:
      - python scripts/benchmarks/library.py large-kb --scale ${vars.scale}
      - python scripts/benchmarks/library.py large-kb --kind citations --scale ${vars.scale}
      - python scripts/benchmarks/library.py many-fields --scale ${vars.scale}

  - name: bench-server
    help: Measure single lines from many threads, and their memory
    script:
      - python scripts/benchmarks/library.py server --scale ${vars.scale}

  - name: bench-workers
    help: Time two workers against one
    script:
      - python scripts/benchmarks/commands.py workers --scale ${vars.scale}

  - name: bench-splitter
    help: Measure the splitter on 50 MB with no line break
    script:
      - python scripts/benchmarks/commands.py splitter --scale ${vars.scale}

  - name: bench-forms
    help: Time the form filler
    script:
      - python scripts/benchmarks/library.py forms --scale ${vars.scale}

  - name: bench-outputs
    help: Measure each output format
    script:
      - python scripts/benchmarks/commands.py outputs --scale ${vars.scale}

assets:
  - dest: assets/raw/cora/cora.tagged.txt
    description: "Cora references, labelled by McCallum et al. (copy in ParsCit, LGPL-3.0)"
    url: https://raw.githubusercontent.com/knmnyn/ParsCit/120a7583012ab5a6e11e73d89a98c65b649dd6e7/doc/cora.tagged.txt
    checksum: "6f5ad5b825de5f07c7a580796f8a162e"
  - dest: assets/raw/ondux/corapub.personalBib.kb.xml
    description: "PersonalBib (copy in henriquecavalcante/ondux, MIT)"
    url: https://raw.githubusercontent.com/henriquecavalcante/ondux/baf75ad097bfc70229e5dad551079a6ff4ae0726/test/corapub.personalBib.kb.xml
    checksum: "bd6c74e91a164adf780802a2b74ad0dc"
  - dest: assets/raw/iridia/abbrev.bib
    description: "IRIDIA's bibliography: abbreviations (CC0-1.0)"
    url: https://raw.githubusercontent.com/iridia-ulb/references/4de8e44c0aa1ca6e378b260ec472227240a20c08/abbrev.bib
    checksum: "0938187c5cdf6f4b2ae5afcb15e2502b"
  - dest: assets/raw/iridia/authors.bib
    description: "IRIDIA's bibliography: authors (CC0-1.0)"
    url: https://raw.githubusercontent.com/iridia-ulb/references/4de8e44c0aa1ca6e378b260ec472227240a20c08/authors.bib
    checksum: "098dabd4dd4de93b348b239dc137dfa4"
  - dest: assets/raw/iridia/journals.bib
    description: "IRIDIA's bibliography: journals (CC0-1.0)"
    url: https://raw.githubusercontent.com/iridia-ulb/references/4de8e44c0aa1ca6e378b260ec472227240a20c08/journals.bib
    checksum: "b2a157f09ac4194d61fe247d49ff8cac"
  - dest: assets/raw/iridia/biblio.bib
    description: "IRIDIA's bibliography: entries (CC0-1.0)"
    url: https://raw.githubusercontent.com/iridia-ulb/references/4de8e44c0aa1ca6e378b260ec472227240a20c08/biblio.bib
    checksum: "50b25524320abf63d888ae72457ac30d"
  - dest: assets/raw/iridia/crossref.bib
    description: "IRIDIA's bibliography: cross-references (CC0-1.0)"
    url: https://raw.githubusercontent.com/iridia-ulb/references/4de8e44c0aa1ca6e378b260ec472227240a20c08/crossref.bib
    checksum: "21fd4e9902c58146f0ca7a5afd0f0cbf"
  - dest: assets/raw/ondux/bigrest.gabarito.txt
    description: "Labelled Los Angeles restaurants (copy in henriquecavalcante/ondux, MIT)"
    url: https://raw.githubusercontent.com/henriquecavalcante/ondux/baf75ad097bfc70229e5dad551079a6ff4ae0726/test/bigrest.gabarito.txt
    checksum: "67567dff9bcd01b3d377dd458150a4c1"
  - dest: assets/raw/ondux/bigrest.restaurants.kb.xml
    description: "BigBook (copy in henriquecavalcante/ondux, MIT)"
    url: https://raw.githubusercontent.com/henriquecavalcante/ondux/baf75ad097bfc70229e5dad551079a6ff4ae0726/test/bigrest.restaurants.kb.xml
    checksum: "63f4508a6159390fc632125f7e4ced68"
  - dest: assets/raw/ondux/ads.gabarito.txt
    description: "Labelled property ads (copy in henriquecavalcante/ondux, MIT)"
    url: https://raw.githubusercontent.com/henriquecavalcante/ondux/baf75ad097bfc70229e5dad551079a6ff4ae0726/test/ads.gabarito.txt
    checksum: "ed1fcdcf34612df6fbb04d22c1d21e04"
  - dest: assets/raw/ondux/ads.folhaOnline.kb.xml
    description: "Folha On-line ads (copy in henriquecavalcante/ondux, MIT)"
    url: https://raw.githubusercontent.com/henriquecavalcante/ondux/baf75ad097bfc70229e5dad551079a6ff4ae0726/test/ads.folhaOnline.kb.xml
    checksum: "3c43fecb511efd9aec5fe92a09ed299f"
  - dest: assets/raw/usaddress/us50.test.tagged
    description: "US addresses, labelled at IIT Bombay (UoI/NCSA licence, Sunita Sarawagi)"
    url: https://raw.githubusercontent.com/datamade/usaddress/aa7699b53a0843fc443f9e87285b88cbd9eaf50a/raw/us50.test.tagged
    checksum: "78b267d84e305c4f3378f1803fd50fc0"
  - dest: assets/raw/rrad/addresses-us-all.min.json
    description: "Addresses from OpenAddresses (rrad, public domain)"
    url: https://raw.githubusercontent.com/EthanRBrown/rrad/f68664a73b4f589fc665ad2ae3c0ec66683c5295/addresses-us-all.min.json
    checksum: "defbe07bf4f990a65012e2fa440e4046"
  - dest: assets/raw/congress/legislators-district-offices.csv
    description: "Offices of members of the US Congress (CC0-1.0)"
    url: https://raw.githubusercontent.com/unitedstates/congress-legislators/8112283f16931e4a378067b77b9cad4edb09e2e5/legislators-district-offices.csv
    checksum: "fc97374c33aa3a6eeb6ae4b8c5fa6997"
  - dest: assets/raw/tasteset/TASTEset.csv
    description: "Ingredient lists, labelled by the TAISTI project (MIT)"
    url: https://raw.githubusercontent.com/taisti/TASTEset/80bb783f521023db9193a90202fa9339afc8f678/data/TASTEset.csv
    checksum: "18722acacddfada7a2210b8288fe7290"
  - dest: assets/raw/ingredient_parser/cookstr-ingredients-snapshot-2017.csv
    description: "Cookstr ingredients, labelled by Tom Strange (MIT)"
    url: https://raw.githubusercontent.com/strangetom/ingredient-parser/d6c4386f46a256295b1d79e0d9dbae3b7a980e2b/train/data/cookstr/cookstr-ingredients-snapshot-2017.csv
    checksum: "af339ce764ec2edb9b5c04de913b96ac"
