// Makes a maze, prints it with its route, meshes it, and reads it back from its text.
#include <stdio.h>
#include <stdlib.h>

#include "mazesmith.h"

static void check(MsStatus status) {
    if (status != MS_OK) {
        fprintf(stderr, "error %d: %s\n", status, ms_last_error());
        exit(1);
    }
}

int main(int argc, char **argv) {
    MsLayout *maze;
    check(ms_maze(argc > 1 ? argv[1] : "{\"width\": 12, \"height\": 6, \"seed\": 7}", &maze));

    MsBytes text;
    check(ms_layout_write(maze, "blocks", "{\"route\": true}", &text));
    fputs((char *)text.data, stdout);

    MsSize size;
    MsCells cells;
    MsNumbers route;
    check(ms_layout_size(maze, &size));
    check(ms_layout_cells(maze, &cells));
    check(ms_layout_solve(maze, size.start, size.goal, NULL, &route));
    const float *end = cells.items[route.items[route.count - 1]].center;
    printf("%u x %u cells, and a route of %zu to (%g, %g)\n", size.width, size.height, route.count, end[0], end[1]);

    MsMesh mesh;
    check(ms_layout_mesh(maze, "{\"cell_size\": 4, \"wall_height\": 3}", &mesh));
    printf("a mesh of %zu vertices and %zu faces\n", mesh.vertex_count, mesh.face_count);

    MsLayout *copy;
    MsNumbers passages;
    check(ms_layout_read(text.data, text.size, NULL, NULL, &copy));
    check(ms_layout_passages(copy, &passages));
    printf("read back with %zu passages\n", passages.count / 2);

    // A round maze fits no square lattice, and the reader says so in a remark.
    MsLayout *round_maze, *pixel_map;
    MsBytes image, remarks;
    check(ms_maze("{\"shape\": \"circle\", \"rings\": 4}", &round_maze));
    check(ms_layout_write(round_maze, "png", "{\"pixels\": 16}", &image));
    check(ms_layout_read(image.data, image.size, NULL, NULL, &pixel_map));
    check(ms_layout_remarks(pixel_map, &remarks));
    if (remarks.size == 0) {
        fputs("expected a remark for the image of a round maze\n", stderr);
        return 1;
    }
    printf("remark: %s", (char *)remarks.data);
    ms_bytes_free(&remarks);
    ms_bytes_free(&image);
    ms_layout_free(pixel_map);
    ms_layout_free(round_maze);

    MsLayout *none;
    if (ms_maze("{\"width\": 0}", &none) != MS_INVALID || ms_last_error_code() != MS_ERROR_INVALID_PARAMETER) {
        fputs("expected a width of 0 to be rejected as an invalid parameter\n", stderr);
        return 1;
    }
    printf("rejected: %s\n", ms_last_error());

    ms_numbers_free(&passages);
    ms_layout_free(copy);
    ms_mesh_free(&mesh);
    ms_numbers_free(&route);
    ms_cells_free(&cells);
    ms_bytes_free(&text);
    ms_layout_free(maze);
    return 0;
}
