/* A plain memoised solver: the value of every position, with no pruning and no symmetry.
 * A position's index has a base-3 digit for each cell: 0 empty, 1 X, 2 O.
 * The table holds 0 until solved, then 2 + the value for the side to move. */
#include <stdint.h>

static int cells, line_count[32];
static uint32_t power[32], lines[32][32];
static int8_t *table;

static int value(uint32_t mine, uint32_t theirs, uint32_t index, int digit, int empty) {
    if (table[index]) return table[index] - 2;
    int best = -1;
    for (int cell = 0; cell < cells; cell++) {
        if ((mine | theirs) >> cell & 1) continue;
        uint32_t after = mine | 1u << cell;
        int worth = 0;
        for (int i = 0; i < line_count[cell]; i++)
            worth |= (after & lines[cell][i]) == lines[cell][i];
        if (!worth && empty > 1)
            worth = -value(theirs, after, index + digit * power[cell], 3 - digit, empty - 1);
        if (worth > best) best = worth;
    }
    table[index] = best + 2;
    return best;
}

int solve(int n, int count, const uint32_t *all_lines, int8_t *zeros) {
    cells = n;
    table = zeros;
    for (int cell = 0; cell < n; cell++) {
        power[cell] = cell ? 3 * power[cell - 1] : 1;
        for (int i = 0; i < count; i++)
            if (all_lines[i] >> cell & 1) lines[cell][line_count[cell]++] = all_lines[i];
    }
    return value(0, 0, 0, 1, n);
}
