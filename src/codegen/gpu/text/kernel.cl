/* The kernel around a formula's skip, pass and finish. Every merge has a fixed order, so a result
 * has the same bits from run to run. */

#if PL_TWO_PHASES

/* Leaves the state of each team in its first work-item. The whole group must call it. */
FUNCTION void merge_team(state_t *state, int team, LOCAL state_t *shared)
{
#if !PL_CPU_SHAPE
    state_t other;
#if WARP > 1
    for (int step = (team < WARP ? team : WARP) / 2; step > 0; step /= 2) {
        EACH_BIN_WORD(WORD(&other) = SHUFFLE(WORD(state), step));
        EACH_POSITION(other.at[w] = SHUFFLE(state->at[w], step));
        EACH_VALUE(other.value[w] = SHUFFLE(state->value[w], step));
        merge(state, &other);
    }
#endif
    /* The barrier also keeps an inout scalar from being stored before all have read it. */
    if (ITEM % WARP == 0)
        shared[ITEM / WARP] = *state;
    BARRIER();
    /* Eight at a time, so that few barriers are needed. */
    ROLLED for (int step = WARP; step < team; step *= 8) {
        if ((ITEM & (team - 1) & (8 * step - 1)) == 0) {
            ROLLED for (int i = step; i < 8 * step && i < team; i += step) {
                other = shared[(ITEM + i) / WARP];
                merge(state, &other);
            }
            shared[ITEM / WARP] = *state;
        }
        BARRIER();
    }
#endif
}

/* The states come from other groups, so they are read past any cache that is not coherent. */
FUNCTION void merge_parts(state_t *state, GLOBAL const volatile state_t *parts, int count)
{
    enum { AT_ONCE = sizeof(state_t) <= 32 ? 4 : 1 }; /* loads in flight */
    init(state);
    ROLLED for (int i = ITEM; i < count; i += AT_ONCE * ITEMS) {
        state_t other[AT_ONCE];
        UNROLL for (int u = 0; u < AT_ONCE; u++)
        {
            const int part = i + u * ITEMS;
            init(&other[u]);
            if (part < count) {
                EACH_BIN_WORD(WORD(&other[u]) =
                                  ((GLOBAL const volatile int64_t *)&parts[part])[b * BIN_WORDS + w]);
                EACH_POSITION(other[u].at[w] = parts[part].at[w]);
                EACH_VALUE(other[u].value[w] = parts[part].value[w]);
            }
        }
        UNROLL for (int u = 0; u < AT_ONCE; u++) merge(state, &other[u]);
    }
}

#if PL_HAS_FENCES
/* Whether this group is the last of its member to store its state. The counter wraps to 0. */
FUNCTION bool is_last(unsigned *counter, int parts)
{
    SHARED bool last;
    if (ITEM == 0) {
        FENCE();
        last = COUNT_UP(counter, parts - 1) == (unsigned)(parts - 1);
        FENCE();
    }
    BARRIER();
    return last;
}
#endif
#endif

#if PL_ROWS
/* A worker takes the rows first, first + step, ... before `end`, and is one of `lanes` in each. */
struct rows_share {
    int64_t first, end, step, lane, lanes;
};

/* On a GPU as many workers share a row as it has steps. On a CPU they share one only if there are
 * too few, and each takes rows that follow each other. */
FUNCTION struct rows_share share_rows(int64_t n, int64_t length, int64_t worker, int64_t workers)
{
    const int64_t rows = n / length, each = PL_WIDTH * PL_UNROLL;
    const int64_t wanted = PL_CPU_SHAPE ? workers / rows : (length + each - 1) / each;
    const int64_t lanes = wanted < 1 ? 1 : wanted < workers ? wanted : workers;
    const int64_t teams = workers / lanes, own = worker / lanes, run = (rows + teams - 1) / teams;
    const int64_t end = PL_CPU_SHAPE && (own + 1) * run < rows ? (own + 1) * run : rows;
    struct rows_share share;
    share.first = PL_CPU_SHAPE ? own * run : own;
    share.end = own < teams ? end : 0;
    share.step = PL_CPU_SHAPE ? 1 : teams;
    share.lane = worker - own * lanes;
    share.lanes = lanes;
    return share;
}
#endif

KERNEL PL_NAME(PL_POINTERS GLOBAL char *scratch, GLOBAL state_t *unfinished, const params_t params)
{
    const int team = 1 << params.shift, lane = ITEM & (team - 1);
    const int64_t begin = ROW * params.span;
    const int64_t end = begin + params.span < params.batch ? begin + params.span : params.batch;
#if PL_TWO_PHASES
    SHARED state_t shared[PL_GROUP / WARP];
#endif

    ROLLED for (int64_t first = begin; first < end; first += ITEMS >> params.shift) {
        const int64_t m = first + (ITEM >> params.shift);
        member_t member;
        bool active = m < end;
        if (active) {
            PL_FIND_MEMBER(member, m);
            active = !skip(&member);
        }
        state_t state;
        init(&state);
        const int64_t worker = (int64_t)PART * team + lane, workers = (int64_t)params.parts * team;
#if PL_ROWS
        if (active && (params.steps & PASS)) {
            const struct rows_share share = share_rows(params.n, SLOTS.length, worker, workers);
            ROLLED for (int64_t r = share.first; r < share.end; r += share.step) {
                const int64_t plane = r / SLOTS.count[0], i = r - plane * SLOTS.count[0];
                const int64_t k = plane / SLOTS.count[1], j = plane - k * SLOTS.count[1];
                member_t row = member;
                row.length = SLOTS.length;
                row.first = r * SLOTS.length;
                PL_FIND_ROW(row, i, j, k);
                pass(&row, share.lane, share.lanes, &state);
            }
        }
#else
        if (active && (params.steps & PASS))
            pass(&member, worker, workers, &state);
#endif

#if PL_TWO_PHASES
        GLOBAL state_t *parts = (GLOBAL state_t *)(scratch + PL_COUNTER_BYTES + PL_SLOT_BYTES);
        bool complete = params.parts == 1 || (params.steps & MERGE);
        if (active && (params.steps & IMPORT))
            state = unfinished[m];
#if !PL_HAS_FENCES
        if (params.steps & MERGE)
            merge_parts(&state, parts + m * params.parts, params.parts);
#endif
        merge_team(&state, team, shared);
        if (!complete && lane == 0)
            parts[m * params.parts + PART] = state;
#if PL_HAS_FENCES
        if (!complete && is_last((unsigned *)scratch + m, params.parts)) {
            merge_parts(&state, parts + m * params.parts, params.parts);
            merge_team(&state, team, shared);
            complete = true;
        }
#endif
        if (complete && lane == 0 && m < end && (params.steps & EXPORT)) {
            unfinished[m] = state;
        } else if (complete && lane == 0 && active) {
            PL_FINISH(member, state, m);
        }
#endif
    }
}
