// The gomoku net below its layers, forwards and backwards: words, vectors, mixing, pooling and the
// policy's logits. games/gomoku/src/net explains them, and gives these names their meaning.
//
// A kernel is a function of a position and a lane: a point, a direction or a number of a vector.
// Lanes never wait for each other, so a C++ compiler runs the same source in plain loops.

#include <cstdint>
#include <cstdlib>

constexpr int POINTS = 400, ARMS = 96, RUN = 16, DANGERS = 3, FAR = 6, OFFSETS = 49;
constexpr int BROKEN = 9, EDGE = 10, MOST_PATCHES = 49, WALL = 3, CANDIDATE = 4;
constexpr float SUM_SCALE = 0.125f, REGION_SCALE = 0.25f, NO_MOVE = -1e4f;

struct Row {
    int16_t size, vocabulary, danger, unread[5], history[2], sequel[6];
    uint8_t cells[POINTS];
};

// By direction, the mover's and the waiter's.
struct alignas(16) Words {
    uint16_t of[4][2];
};

struct Station {
    int16_t point, gap;
};

// Where a number is highest: the first patch of its region, and its point.
struct Summit {
    int16_t corner, point;
};

// The same fields, in this order, as in kernels.py.
struct Pass {
    int64_t count, area, width, mixed, words_known;
    const int64_t *players, *arms, *lexicon, *is_station;
    const Row* rows;
    const float *embedding, *lines, *fadings, *bias, *nearness, *policy;
    Words* words;
    Station* stations;
    int16_t* lengths;
    Summit* summits;
    float *vectors, *pooled, *logits;
    const float *logit_slopes, *pooled_slopes;
    float *slopes, *policy_slopes, *nearness_slopes, *bias_slopes;
    float *embedding_slopes, *line_slopes, *log_fading_slopes;
};

#ifdef __CUDACC__
#define INLINE __device__ __forceinline__
#define ADD(target, amount) atomicAdd(&(target), amount)
#define LAUNCHER(name)                                                                  \
    __global__ void name##_all(const __grid_constant__ Pass pass, unsigned lanes) {     \
        unsigned at = blockIdx.x * blockDim.x + threadIdx.x;                            \
        if (at / lanes < pass.count) name##_one(pass, at / lanes, at % lanes);          \
    }                                                                                   \
    extern "C" int name(const Pass* pass, int lanes) {                                  \
        name##_all<<<(pass->count * lanes + 127) / 128, 128>>>(*pass, lanes);           \
        return cudaGetLastError();                                                      \
    }
#else
#define INLINE inline
#define ADD(target, amount) (target) += (amount)
#define LAUNCHER(name)                                                                  \
    extern "C" int name(const Pass* pass, int lanes) {                                  \
        for (int64_t nth = 0; nth < pass->count; nth++)                                 \
            for (int lane = 0; lane < lanes; lane++) name##_one(*pass, nth, lane);      \
        return 0;                                                                       \
    }
#endif
#define KERNEL(name, lane)                                                              \
    INLINE void name##_one(const Pass&, int64_t, int);                                  \
    LAUNCHER(name)                                                                      \
    INLINE void name##_one(const Pass& pass, int64_t nth, int lane)

INLINE int least(int a, int b) { return a < b ? a : b; }
INLINE float rectified(float number) { return number > 0 ? number : 0; }
INLINE int step_x(int direction) { return direction != 1; }
INLINE int step_y(int direction) { return direction == 3 ? -1 : direction != 0; }

INLINE int stone(const Row& row, int x, int y) {
    bool is_inside = x >= 0 && y >= 0 && x < row.size && y < row.size;
    return is_inside ? row.cells[y * row.size + x] & 3 : WALL;
}

// A point without a word has no positive number, so its vector is neither written nor read.
INLINE bool has_any(Words words) {
    int any = 0;
    for (auto& pair : words.of) any |= pair[0] | pair[1];
    return any;
}

#define FOR_EACH_VECTOR(point, words, at, number)                                       \
    for (int point = 0, end = pass.rows[nth].size * pass.rows[nth].size; point < end; point++) \
        if (Words words = pass.words[nth * pass.area + point]; has_any(words))          \
            if (int64_t at = (nth * pass.area + point) * pass.width + number; true)

KERNEL(read_words, lane) {
    const Row& row = pass.rows[nth];
    int point = lane / 4, direction = lane % 4, x = point % row.size, y = point / row.size;
    int before = 0, after = 0;
    for (int steps = 5; steps > 0; steps--) {
        int dx = steps * step_x(direction), dy = steps * step_y(direction);
        before = before << 2 | stone(row, x - dx, y - dy);
        after = after << 2 | stone(row, x + dx, y + dy);
    }
    for (int role = 0; role < 2; role++) {
        int vocabulary = row.vocabulary ^ role;
        const int64_t* arms = pass.arms + (vocabulary << 10);
        int word = pass.lexicon[(vocabulary * ARMS + arms[before]) * ARMS + arms[after]];
        pass.words[nth * pass.area + point].of[direction][role] = stone(row, x, y) ? 0 : word;
    }
}

KERNEL(list_stations, direction) {
    const Row& row = pass.rows[nth];
    Station* stations = pass.stations + (4 * nth + direction) * pass.area;
    int dx = step_x(direction), dy = step_y(direction), own = 1 + row.vocabulary % 2, length = 0;
    for (int start = 0; start < row.size * row.size; start++) {
        int x = start % row.size, y = start / row.size, first = length;
        if (stone(row, x - dx, y - dy) != WALL) continue;
        int owns = 0, others = 0, empties = 0;
        for (int cell; (cell = stone(row, x, y)) != WALL; x += dx, y += dy) {
            int16_t point = y * row.size + x;
            const uint16_t* words = pass.words[nth * pass.area + point].of[direction];
            if (pass.is_station[words[0]] | pass.is_station[words[1]]) {
                int gap = empties ? BROKEN : 3 * least(owns, 2) + least(others, 2);
                stations[length] = {point, int16_t(length == first ? EDGE : gap)};
                length++, owns = others = empties = 0;
            } else {
                owns += cell == own, others += cell == 3 - own, empties += cell == 0;
            }
        }
        length -= length == first + 1;
    }
    pass.lengths[4 * nth + direction] = length;
}

KERNEL(embed, number) {
    int width = pass.width, columns[2] = {number, (number + width / 2) % width};
    float bias = pass.bias[nth * width + number];
    FOR_EACH_VECTOR(point, words, at, number) {
        float sum = bias;
        for (auto& pair : words.of)
            for (int role = 0; role < 2; role++)
                sum += pass.embedding[pair[role] * width + columns[role]];
        pass.vectors[at] = sum;
    }
}

KERNEL(unembed, number) {
    int width = pass.width, columns[2] = {number, (number + width / 2) % width};
    float sum = 0;
    FOR_EACH_VECTOR(point, words, at, number) {
        float slope = pass.slopes[at];
        sum += slope;
        for (auto& pair : words.of)
            for (int role = 0; role < 2; role++)
                if (pair[role] && slope != 0)
                    ADD(pass.embedding_slopes[pair[role] * width + columns[role]], slope);
    }
    pass.bias_slopes[nth * width + number] = sum;
}

// One number's way through the stations of one direction, forwards or else backwards.
struct Sweep {
    const Pass& pass;
    int64_t nth;
    int number, direction, backwards, length, sender, fadings;

    // What the number meets at a station. The receiver lies one run after the sender.
    struct Stop {
        int64_t sender;
        int gap, rows[2];
        bool has_word[2];
        float fading, sent, gate;
    };

    INLINE Sweep(const Pass& pass, int64_t nth, int number, int which)
        : pass(pass), nth(nth), number(number), direction(which / 2), backwards(which % 2) {
        int run = number / RUN, half = pass.mixed / RUN / 2;
        length = pass.lengths[4 * nth + direction];
        sender = run / half * int(pass.width) / 2 + 2 * (run % half) * RUN + number % RUN;
        fadings = pass.players[pass.rows[nth].vocabulary] * EDGE * pass.mixed + number;
    }

    INLINE Stop operator[](int step) const {
        const Station* stations = pass.stations + (4 * nth + direction) * pass.area;
        int at = backwards ? length - 1 - step : step, mixed = pass.mixed;
        int64_t point = nth * pass.area + stations[at].point;
        Stop stop = {point * pass.width + sender, step ? stations[at + backwards].gap : EDGE};
        stop.fading = stop.gap == EDGE ? 0 : pass.fadings[fadings + stop.gap * mixed];
        stop.sent = pass.vectors[stop.sender];
        for (int role = 0; role < 2; role++) {
            int word = pass.words[point].of[direction][role];
            stop.has_word[role] = word;
            stop.rows[role] = (role * int(pass.words_known) + word) * 2 * mixed + number;
            stop.sent += pass.lines[stop.rows[role]];
            stop.gate += pass.lines[stop.rows[role] + mixed];
        }
        stop.sent = rectified(stop.sent);
        return stop;
    }
};

KERNEL(mix, number) {
    for (int which = 0; which < 8; which++) {
        Sweep sweep(pass, nth, number, which);
        float carried = 0;
        for (int step = 0; step < sweep.length; step++) {
            auto stop = sweep[step];
            float heard = carried * stop.fading;
            pass.vectors[stop.sender + RUN] += stop.gate * heard;
            carried = heard + stop.sent;
        }
    }
}

KERNEL(unmix, number) {
    float heard[POINTS], by_gap[EDGE + 1] = {};
    for (int which = 0; which < 8; which++) {
        Sweep sweep(pass, nth, number, which);
        float carried = 0, echo = 0;
        for (int step = 0; step < sweep.length; step++) {
            auto stop = sweep[step];
            heard[step] = carried * stop.fading;
            carried = heard[step] + stop.sent;
        }
        for (int step = sweep.length - 1; step >= 0; step--) {
            auto stop = sweep[step];
            float slope = pass.slopes[stop.sender + RUN];
            float of_sent = stop.sent > 0 ? echo : 0, of_gate = slope * heard[step];
            pass.slopes[stop.sender] += of_sent;
            for (int role = 0; role < 2; role++) {
                float* row = pass.line_slopes + stop.rows[role];
                if (stop.has_word[role] && of_sent != 0) ADD(row[0], of_sent);
                if (stop.has_word[role] && of_gate != 0) ADD(row[pass.mixed], of_gate);
            }
            echo += slope * stop.gate;
            by_gap[stop.gap] += echo * heard[step];
            echo *= stop.fading;
        }
    }
    float* slopes = pass.log_fading_slopes + Sweep(pass, nth, number, 0).fadings;
    for (int gap = 0; gap < EDGE; gap++) ADD(slopes[gap * pass.mixed], by_gap[gap]);
}

INLINE int patches_along(int size) { return size / 3 | 1; }

INLINE int patch_of(int point, int size) {
    int count = patches_along(size);
    auto along = [=](int at) { return (2 * at + 1) * count / (2 * size); };
    return along(point / size) * count + along(point % size);
}

// A position's pooled numbers are the sums, the peaks, and the highest sums over a region.
INLINE int64_t pooled_start(const Pass& pass, int64_t nth) {
    return nth * (2 * pass.width + pass.mixed);
}

// Which of the peaks a number has, or -1 if it receives nothing.
INLINE int peak_of(const Pass& pass, int number) {
    int half = pass.width / 2, runs = pass.mixed / RUN / 2, run = number % half / RUN;
    return run % 2 && run / 2 < runs ? (number / half * runs + run / 2) * RUN + number % RUN : -1;
}

KERNEL(pool, number) {
    int size = pass.rows[nth].size, count = patches_along(size);
    float sums[MOST_PATCHES] = {}, total = 0, peak = 0, highest = 0;
    Summit summit = {0, -1};
    FOR_EACH_VECTOR(point, words, at, number) {
        float value = rectified(pass.vectors[at]);
        sums[patch_of(point, size)] += value, total += value;
        if (value > peak) peak = value, summit.point = point;
    }
    for (int corner = 0; corner < count * (count - 1); corner++) {
        if ((corner + 1) % count == 0) continue;
        const float* first = sums + corner;
        float sum = first[0] + first[1] + first[count] + first[count + 1];
        if (sum > highest) highest = sum, summit.corner = corner;
    }
    float* pooled = pass.pooled + pooled_start(pass, nth);
    pooled[number] = SUM_SCALE * total;
    if (int at = peak_of(pass, number); at >= 0) pooled[pass.width + at] = peak;
    pooled[pass.width + pass.mixed + number] = REGION_SCALE * highest;
    pass.summits[nth * pass.width + number] = summit;
}

// Finds the slopes of the mixed vectors, from those of the pooled numbers and of the logits.
KERNEL(unpool, number) {
    int size = pass.rows[nth].size, count = patches_along(size), peak = peak_of(pass, number);
    const float* pooled = pass.pooled_slopes + pooled_start(pass, nth);
    float of_sum = SUM_SCALE * pooled[number], of_peak = peak < 0 ? 0 : pooled[pass.width + peak];
    float of_region = REGION_SCALE * pooled[pass.width + pass.mixed + number];
    float policy = pass.policy[nth * pass.width + number];
    Summit summit = pass.summits[nth * pass.width + number];
    FOR_EACH_VECTOR(point, words, at, number) {
        int from = patch_of(point, size) - summit.corner;
        bool is_in_region = from == 0 || from == 1 || from == count || from == count + 1;
        float slope = of_sum + is_in_region * of_region + (point == summit.point) * of_peak +
                      policy * pass.logit_slopes[nth * pass.area + point];
        pass.slopes[at] = pass.vectors[at] > 0 ? slope : 0;
    }
}

// Where the policy's liking for a point is, by its offset from one of the last two moves.
INLINE int liking(const Pass& pass, const Row& row, int point, int ago) {
    int move = row.history[ago], size = row.size;
    int x = move < 0 ? FAR : least(abs(point % size - move % size), FAR);
    int y = move < 0 ? FAR : least(abs(point / size - move / size), FAR);
    int offset = x < y ? x * (FAR + 1) + y : y * (FAR + 1) + x;
    return ((pass.players[row.vocabulary] * DANGERS + row.danger) * 2 + ago) * OFFSETS + offset;
}

KERNEL(rank, point) {
    struct alignas(16) Four {
        float of[4];
    };
    const Row& row = pass.rows[nth];
    int64_t at = nth * pass.area + point;
    float logit = NO_MOVE;
    if (row.cells[point] & CANDIDATE) {
        logit = 0;
        for (int ago = 0; ago < 2; ago++) logit += pass.nearness[liking(pass, row, point, ago)];
        auto vector = (const Four*)(pass.vectors + at * pass.width);
        auto policy = (const Four*)(pass.policy + nth * pass.width);
        for (int piece = 0, end = has_any(pass.words[at]) * pass.width / 4; piece < end; piece++) {
            Four numbers = vector[piece], weights = policy[piece];
            for (int one = 0; one < 4; one++) logit += rectified(numbers.of[one]) * weights.of[one];
        }
    }
    pass.logits[at] = logit;
}

KERNEL(unrank_nearness, point) {
    const Row& row = pass.rows[nth];
    float slope = pass.logit_slopes[nth * pass.area + point];
    for (int ago = 0; ago < 2 && row.cells[point] & CANDIDATE; ago++)
        ADD(pass.nearness_slopes[liking(pass, row, point, ago)], slope);
}

KERNEL(unrank_policy, number) {
    float sum = 0;
    FOR_EACH_VECTOR(point, words, at, number) {
        sum += pass.logit_slopes[nth * pass.area + point] * rectified(pass.vectors[at]);
    }
    pass.policy_slopes[nth * pass.width + number] = sum;
}
