# Arguments for Moses's own scripts under `smt.engine: moses`, one word an item.
# Paths, threads and whatever has a key under `smt` in the config are added to them.

train-model.perl:
  # Model 1, HMM, Model 3 and Model 4. The last must stay 3 or 4.
  - --giza-option=m1=5,m2=0,hmmiterations=5,m3=3,m4=3
  - --alignment=grow-diag-final-and
  # Must agree with the LexicalReordering line of moses.ini.
  - --reordering=msd-bidirectional-fe
  - --reordering-smooth=0.5
  # Three sorts run at once.
  - --sort-buffer-size=512M

mert-moses.pl:
  # BLEU's brevity penalty takes the reference closest in length.
  - --closest
