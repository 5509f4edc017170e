cpdef enum:
    COMBO_COUNT = 1326  # pairs of hole cards
    CLASS_COUNT = 169  # starting hands, where suits matter only as suited or not
    MAX_SEATS = 16
