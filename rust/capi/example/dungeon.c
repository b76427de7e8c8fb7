// Makes a dungeon, and prints its map as text and as bytes, and its rooms.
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
    MsLayout *dungeon;
    check(ms_dungeon(argc > 1 ? argv[1] : "{\"rooms\": 4, \"locks\": 1}", &dungeon));

    MsBytes text, tiles;
    MsSize size;
    check(ms_layout_write(dungeon, "dungeon", NULL, &text));
    check(ms_layout_write(dungeon, "bytes", NULL, &tiles));
    check(ms_layout_size(dungeon, &size));
    puts((char *)text.data);
    for (size_t tile = 0; tile < tiles.size; tile++) {
        printf("%d%c", tiles.data[tile], (tile + 1) % size.width ? ' ' : '\n');
    }

    static const char *roles[] = {"safe", "combat", "loot", "shop", "forge", "boss"};
    MsRooms rooms;
    check(ms_layout_rooms(dungeon, &rooms));
    for (size_t room = 0; room < rooms.room_count; room++) {
        printf("room %zu: %s, %d from the start\n", room, roles[rooms.rooms[room].role], rooms.rooms[room].distance);
    }
    for (size_t lock = 0; lock < rooms.lock_count; lock++) {
        const MsLock *own = &rooms.locks[lock];
        printf("the key in room %d opens room %d\n", rooms.cell_rooms[own->key], rooms.cell_rooms[own->passage[1]]);
    }

    ms_rooms_free(&rooms);
    ms_bytes_free(&tiles);
    ms_bytes_free(&text);
    ms_layout_free(dungeon);
    return 0;
}
