"""Works out why a trial failed: by rules on the evidence, and by asking a model."""
