// Mazesmith for C. MIT OR Apache-2.0. Made by cbindgen from rust/capi/src.
//
// Text is UTF-8. A recipe, a look and options are JSON objects with the Python keywords; null is all defaults.
// A call puts its result where its last argument points, and zeroes that if it fails.
// Each function that frees takes null, and a struct that is zeroed or was freed before.

#ifndef MAZESMITH_H
#define MAZESMITH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The category of a failure. Those with no status of their own have the status `MS_INVALID`.
typedef enum MsErrorCode {
  // No call has failed on this thread.
  MS_ERROR_NONE = 0,
  // A value is out of range, unknown or of the wrong type, or a pointer is null.
  MS_ERROR_INVALID_PARAMETER = 1,
  // Values that are valid on their own cannot be combined.
  MS_ERROR_PARAMETER_CONFLICT = 2,
  // Input is malformed or ambiguous.
  MS_ERROR_PARSE = 3,
  // A file cannot be read or written.
  MS_ERROR_IO = 4,
  // The job exceeds a documented limit.
  MS_ERROR_LIMIT = 5,
  // The system refused an allocation or a thread.
  MS_ERROR_OUT_OF_MEMORY = 6,
  // No result satisfies the constraints.
  MS_ERROR_UNSATISFIABLE = 7,
  // The search reached its step limit. Another seed may succeed.
  MS_ERROR_SEARCH_EXHAUSTED = 8,
  // No passages lead from the start to the goal.
  MS_ERROR_NO_ROUTE = 9,
  // A fault in Mazesmith.
  MS_ERROR_INTERNAL = 10,
} MsErrorCode;

// How a call went. After anything but `MS_OK`, `ms_last_error` says why.
typedef enum MsStatus {
  // It worked.
  MS_OK = 0,
  // A value or file is bad, or a pointer is null.
  MS_INVALID = 1,
  // No passages lead from the start to the goal.
  MS_NO_ROUTE = 2,
  // The system refused an allocation.
  MS_OUT_OF_MEMORY = 3,
  // A fault in Mazesmith. Nothing was changed.
  MS_INTERNAL = 4,
} MsStatus;

// A finished maze. It never changes, so threads may share it.
typedef struct MsLayout MsLayout;

// A finished tile map. It never changes, so threads may share it.
typedef struct MsTileMap MsTileMap;

// Tiles and the rules for their sides. It never changes, so threads may share it.
typedef struct MsTileSet MsTileSet;

// The size of a layout.
typedef struct MsSize {
  // On all floors. They are numbered from 0, floor after floor.
  uint32_t cell_count;
  // Columns, or 0 if the grid is round or has no rows.
  uint32_t width;
  // Rows, likewise.
  uint32_t height;
  // Floors.
  uint32_t levels;
  // The cell where the route begins.
  uint32_t start;
  // The cell where it ends.
  uint32_t goal;
} MsSize;

// The contents of a file, followed by a zero byte that is not counted. Free it with `ms_bytes_free`.
typedef struct MsBytes {
  // The bytes. For a text format they are a C string in UTF-8.
  uint8_t *data;
  // How many there are.
  size_t size;
} MsBytes;

// One cell.
typedef struct MsCell {
  // Its middle in cell units, with the floor's number as z.
  float center[3];
  // A bit for each side that is open. A square's sides from bit 0 up are +x, +y, -x and -y.
  uint8_t open_sides;
  // Whether it is solid wall.
  bool filled;
} MsCell;

// Every cell of a layout. Free it with `ms_cells_free`.
typedef struct MsCells {
  // The cells.
  struct MsCell *items;
  // How many there are.
  size_t count;
} MsCells;

// Numbers of cells. Free them with `ms_numbers_free`.
typedef struct MsNumbers {
  // The numbers.
  uint32_t *items;
  // How many there are.
  size_t count;
} MsNumbers;

// A room of a dungeon.
typedef struct MsRoom {
  // 0 safe, 1 combat, 2 loot, 3 shop, 4 forge or 5 boss.
  uint32_t role;
  // Its floor, from 0.
  uint32_t level;
  // How many rooms one enters on the way to it from the start, or -1 if no way leads there.
  int32_t distance;
  // A cell in its middle.
  uint32_t center;
} MsRoom;

// A door that takes a key.
typedef struct MsLock {
  // The cell before it, and the cell behind it.
  uint32_t passage[2];
  // The cell where its key lies.
  uint32_t key;
} MsLock;

// What a dungeon holds; for a maze, no rooms. Free it with `ms_rooms_free`.
typedef struct MsRooms {
  // The start is in the first.
  struct MsRoom *rooms;
  // In an order in which they can be opened.
  struct MsLock *locks;
  // For each door, the cell outside its room and the cell inside.
  uint32_t *doors;
  // The number of each cell's room, or -1.
  int32_t *cell_rooms;
  // How many rooms there are.
  size_t room_count;
  // How many locks there are.
  size_t lock_count;
  // How many doors there are.
  size_t door_count;
  // How many cells there are.
  size_t cell_count;
} MsRooms;

// A closed solid of triangles and convex quads, with z up. Free it with `ms_mesh_free`.
typedef struct MsMesh {
  // x, y and z for each vertex.
  float *positions;
  // The first corner of each face. Its corners go anticlockwise, and end where the next face's start.
  uint32_t *face_starts;
  // For each face: 0 for wall, 1 for wall top and ceiling, 2 for floor.
  uint32_t *materials;
  // The vertex of each corner.
  uint32_t *corner_verts;
  // u and v for each corner.
  float *uvs;
  // How many vertices there are.
  size_t vertex_count;
  // How many faces there are.
  size_t face_count;
  // How many corners there are.
  size_t corner_count;
} MsMesh;

// What the cells of a tile map hold: along x, then y, then z. Free it with `ms_tiles_free`.
typedef struct MsTiles {
  // Columns, rows and layers.
  uint32_t size[3];
  // The number of each cell's tile in the set, or -1 for an empty block.
  int32_t *tiles;
  // Its turns anticlockwise, plus a full turn's if it is mirrored along x first.
  uint8_t *poses;
  // The length of both.
  size_t count;
} MsTiles;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "1.0.0". It is never freed.
const char *ms_version(void);

// Why the last call on this thread failed. The text lasts until the next call fails on this thread.
const char *ms_last_error(void);

// The category of the last failure on this thread. It is more specific than the call's status.
enum MsErrorCode ms_last_error_code(void);

// Makes a maze from a recipe such as `{"width": 30, "seed": 7}`. Free it with `ms_layout_free`.
enum MsStatus ms_maze(const char *recipe, struct MsLayout **layout);

// Makes one chunk of the endless maze of a recipe such as `{"width": 16, "height": 16, "seed": 7}`. It fits its
// neighbours whenever and wherever they are made. Free it with `ms_layout_free`.
enum MsStatus ms_chunk(const char *recipe,
                       int32_t x,
                       int32_t y,
                       struct MsLayout **layout);

// Makes a dungeon from a recipe such as `{"rooms": 20, "locks": 2}`. Free it with `ms_layout_free`.
enum MsStatus ms_dungeon(const char *recipe, struct MsLayout **layout);

// Reads a maze from the contents of a file. With a null `format`, they must settle it.
enum MsStatus ms_layout_read(const uint8_t *data,
                             size_t size,
                             const char *format,
                             const char *options,
                             struct MsLayout **layout);

// Reads a maze from a file.
enum MsStatus ms_layout_load(const char *path,
                             const char *format,
                             const char *options,
                             struct MsLayout **layout);

// Frees a layout. What was got from it stays valid.
void ms_layout_free(struct MsLayout *layout);

// Gives a layout's size, start and goal.
enum MsStatus ms_layout_size(const struct MsLayout *layout, struct MsSize *size);

// Gives the layout's remarks as text, one per line. It is empty if there are none. Check it after reading an
// image: it says when no square lattice fits. Free it with `ms_bytes_free`.
enum MsStatus ms_layout_remarks(const struct MsLayout *layout, struct MsBytes *text);

// Gives every cell.
enum MsStatus ms_layout_cells(const struct MsLayout *layout, struct MsCells *cells);

// Gives the two cells of each passage, stair, bridge and tunnel, one pair after another.
enum MsStatus ms_layout_passages(const struct MsLayout *layout, struct MsNumbers *pairs);

// Gives a dungeon's rooms, locks and doors.
enum MsStatus ms_layout_rooms(const struct MsLayout *layout, struct MsRooms *rooms);

// Gives the cells of a route, both ends included. `options` may name a `method`.
enum MsStatus ms_layout_solve(const struct MsLayout *layout,
                              uint32_t start,
                              uint32_t goal,
                              const char *options,
                              struct MsNumbers *route);

// Gives the walls and floor as one solid, with a look such as `{"cell_size": 4}`.
enum MsStatus ms_layout_mesh(const struct MsLayout *layout, const char *look, struct MsMesh *mesh);

// Gives the contents of a file in a format such as "blocks" or "png", with options such as `{"route": true}`.
enum MsStatus ms_layout_write(const struct MsLayout *layout,
                              const char *format,
                              const char *options,
                              struct MsBytes *bytes);

// Writes a file in one step. With a null `format`, its name must settle it.
enum MsStatus ms_layout_save(const struct MsLayout *layout,
                             const char *path,
                             const char *format,
                             const char *options);

// Frees the cells, and leaves the struct empty.
void ms_cells_free(struct MsCells *cells);

// Frees the numbers, and leaves the struct empty.
void ms_numbers_free(struct MsNumbers *numbers);

// Frees the bytes, and leaves the struct empty.
void ms_bytes_free(struct MsBytes *bytes);

// Frees the mesh, and leaves the struct empty.
void ms_mesh_free(struct MsMesh *mesh);

// Frees the rooms, and leaves the struct empty.
void ms_rooms_free(struct MsRooms *rooms);

// Reads a folder of pictures, a WaveFunctionCollapse XML file or a tileset.json. Free it with `ms_tileset_free`.
enum MsStatus ms_tileset_load(const char *path,
                              struct MsTileSet **set);

// The name of a tile, which lasts as long as the set, or null if it has no tile of this number.
const char *ms_tileset_name(const struct MsTileSet *set, int32_t tile);

// Frees a set. Its maps stay valid.
void ms_tileset_free(struct MsTileSet *set);

// Makes a map from a recipe such as `{"width": 40, "path": "road"}`. `follow` is a maze for the path to follow,
// or null. Free the map with `ms_tilemap_free`.
enum MsStatus ms_tilemap(const struct MsTileSet *set,
                         const char *recipe,
                         const struct MsLayout *follow,
                         struct MsTileMap **map);

// Gives every cell's tile and pose.
enum MsStatus ms_tilemap_tiles(const struct MsTileMap *map, struct MsTiles *tiles);

// Writes a map as "png", "jpg", "webp", "tmj" or "json". With a null `format`, the file's name must settle it.
enum MsStatus ms_tilemap_save(const struct MsTileMap *map,
                              const char *path,
                              const char *format);

// Frees a map. What was got from it stays valid.
void ms_tilemap_free(struct MsTileMap *map);

// Frees the tiles, and leaves the struct empty.
void ms_tiles_free(struct MsTiles *tiles);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MAZESMITH_H */
