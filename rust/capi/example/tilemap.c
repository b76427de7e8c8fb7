// Makes a tile map from the set that is named, and prints the first letter of each cell's tile.
#include <stdio.h>

#include "mazesmith.h"

int main(int argc, char **argv) {
    MsTileSet *set = NULL;
    MsTileMap *map = NULL;
    MsTiles cells = {0};
    const char *recipe = argc > 2 ? argv[2] : "{\"width\": 40, \"height\": 8, \"path\": \"road\"}";
    int failed = ms_tileset_load(argc > 1 ? argv[1] : TILES, &set) || ms_tilemap(set, recipe, NULL, &map) ||
                 ms_tilemap_tiles(map, &cells);
    if (failed) {
        fprintf(stderr, "%s\n", ms_last_error());
    }
    for (size_t cell = 0; cell < cells.count; cell++) {
        const char *name = ms_tileset_name(set, cells.tiles[cell]);
        printf("%c%s", name ? name[0] : ' ', (cell + 1) % cells.size[0] ? "" : "\n");
    }

    ms_tiles_free(&cells);
    ms_tilemap_free(map);
    ms_tileset_free(set);
    return failed;
}
