name: stored
description: The problems of the stored run.
