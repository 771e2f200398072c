"""Every size limit, in one place. The engine's records are laid out from these."""

MAX_RESOURCES = 8
MAX_UNIT_TYPES = 8
MAX_UNITS = 32
MAX_BUILDINGS = 32
MAX_LEVEL = 40
MAX_TECHNOLOGIES = 32
MAX_NATIONS = 8
MAX_EVENTS = 8  # kinds of event tile
MAX_TERRAINS = 31  # types of tile
MAX_ARMIES = 12  # presets
MAX_POLITICAL_ACTIONS = 256
MAX_ACTIONS = 1408 + MAX_POLITICAL_ACTIONS

MAX_BUILD_QUEUE = 6
MAX_BATCHES = 12  # training orders in one city, over all its recruiting buildings
MAX_MARCHES = 16  # attacks that one city has out
MAX_SUPPORTS = 8  # support stacks that one city has out
MAX_REPORTS = 64  # kept by one player
MAX_SLOTS = 8  # of each kind in a view but rivals; own and allied cities are one kind
MAX_RIVAL_SLOTS = 32

MAX_ALLIANCE = 16  # players in one that forms in play
MAX_INVITATIONS = 4  # slots for them in a view
MAX_RELATIONS = 32  # other players that one remembers dealing with
MAX_SHIPMENTS = 4  # that one city has out
MAX_WORDS = 8

MAX_PLAYERS = 16_384
MAX_TEAMS = 256
MAX_STARTING_CITIES = 32  # that a scenario lists
MAX_HANDICAP = 10  # times a seat's usual production
MAX_SCENARIOS = 256  # in an environment's list, counting each variant
MAX_MAP_SIZE = 2048
MAX_DRAWING_SIZE = 256  # of a map that is drawn
MAX_DRAWN_STARTS = 256
MAX_PLANE_RADIUS = 32
MAX_POPULATION = 10**6  # of one city
MAX_SECONDS = 10**9  # of any one duration
MAX_AMOUNT = 2**53 // 3600  # of any cost or output: stock is kept exactly, in 1/3600ths

MAX_NAME_LENGTH = 40
MAX_ICON_LENGTH = 8  # code points: one emoji can take several
MAX_FILE_BYTES = 256 * 1024
MAX_FILE_VALUES = 100_000  # after YAML's aliases are expanded
MAX_FILE_DEPTH = 32
