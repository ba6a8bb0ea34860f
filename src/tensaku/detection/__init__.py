"""Finding erroneous words, after Nagata et al. (2022), and explaining them to the learner."""
