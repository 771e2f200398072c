import os

os.environ["SDL_VIDEODRIVER"] = "dummy"  # "human" mode opens its windows in memory
