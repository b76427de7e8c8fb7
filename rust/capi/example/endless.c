// Walks west through an endless maze, and makes each chunk as it is reached.
#include <stdio.h>

#include "mazesmith.h"

enum { SIZE = 16, EAST = 1, WEST = 4 };

int main(void) {
    int door = -1, failed = 0;
    for (int32_t x = 1; x >= -2 && !failed; x--) {
        MsLayout *chunk = NULL;
        MsCells cells = {0};
        failed = ms_chunk("{\"width\": 16, \"height\": 16, \"seed\": 7}", x, 0, &chunk) ||
                 ms_layout_cells(chunk, &cells);
        if (failed) {
            fprintf(stderr, "%s\n", ms_last_error());
        } else if (door >= 0 && !(cells.items[door * SIZE + SIZE - 1].open_sides & EAST)) {
            fprintf(stderr, "chunk %d has no door in row %d\n", x, door);
            failed = 1;
        }
        for (int row = 0; row < SIZE && !failed; row++) {
            if (cells.items[row * SIZE].open_sides & WEST) {
                printf("leaving chunk %d by row %d\n", x, door = row);
            }
        }
        ms_cells_free(&cells);
        ms_layout_free(chunk);
    }
    return failed;
}
