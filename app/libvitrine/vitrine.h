/* Hands a running simulation's particles or grid to Vitrine's render ranks, and takes their steering. Link with -lvitrine.
 *
 * The library needs neither OpenGL nor MPI. No call waits for the renderer: data is copied to shared memory only at the
 * steps that a renderer has asked for. One thread at a time calls the functions of one simulation.
 *
 * Functions that return int give 0, or -1 with the cause in vitrine_error(). After a failure the simulation can go on. */
#ifndef VITRINE_H
#define VITRINE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One rank's end of the hand-off. Every function takes NULL for it, does nothing, and fails. */
typedef struct vitrine vitrine;

/* Offers one rank, counted from 0, to this user's renderers on this machine, which know it as simulation:NAME.
 * Returns NULL on failure. */
vitrine *vitrine_open(const char *name, int rank, int ranks);

/* Tells the renderer that the simulation has ended, and frees the shared memory. */
void vitrine_close(vitrine *simulation);

/* Describes this thread's last failure. */
const char *vitrine_error(void);

typedef enum vitrine_type {
    VITRINE_FLOAT = 1, VITRINE_DOUBLE, VITRINE_UINT8, VITRINE_INT8, VITRINE_UINT16, VITRINE_INT16,
    VITRINE_UINT32, VITRINE_INT32, VITRINE_UINT64, VITRINE_INT64
} vitrine_type;

/* Numbers where the simulation keeps them, stride bytes apart, or side by side if that is 0.
 * One that is all zeros stands for a property that the simulation lacks. */
typedef struct vitrine_array {
    const void *first;
    vitrine_type type;
    size_t stride;
} vitrine_array;

/* The kinds of particle, numbered as in Gadget. Gas also absorbs light; halo and boundary are dark matter. */
enum { VITRINE_GAS, VITRINE_HALO, VITRINE_DISK, VITRINE_BULGE, VITRINE_STAR, VITRINE_BOUNDARY };

/* The particles that one rank holds, wherever in space they lie. Only count, x and y are needed. */
typedef struct vitrine_particles {
    int64_t count;
    vitrine_array x, y, z;
    vitrine_array vx, vy, vz; /* for colouring by speed */
    vitrine_array mass;       /* gives the brightness; without it, all are alike */
    vitrine_array radius;     /* without it, that comes from the distance to the neighbours */
    vitrine_array density;    /* for colouring; without it, that comes from the mass and the radius */
    vitrine_array kind;       /* without it, all are stars */
} vitrine_particles;

/* A box of a grid's points. Blocks need no overlap: the render ranks trade their borders. */
typedef struct vitrine_block {
    int64_t first[3], dims[3];
    vitrine_array values; /* starts at the block's first point; all blocks hold one type of number */
    /* How many places apart in values the neighbours along x, y and z are. It lets a block skip ghost cells, or have z
     * vary fastest. Zeros stand for {1, dims[0], dims[0] * dims[1]}. */
    int64_t pitch[3];
} vitrine_block;

/* A regular grid of values, and the blocks of it that one rank holds. All else is the same on all ranks. */
typedef struct vitrine_grid {
    const char *name;  /* of the quantity, for the monitor; may be NULL */
    int64_t dims[3];   /* points along x, y and z; one of them may be 1 */
    double origin[3];  /* the place of the first point */
    double spacing[3]; /* 0 is 1 */
    const vitrine_block *blocks;
    int64_t block_count;
} vitrine_grid;

/* These offer a step. All ranks publish the same steps, also those that hold nothing. Nothing is used after the call. */
int vitrine_publish_particles(vitrine *simulation, int64_t step, double time, const vitrine_particles *particles);
int vitrine_publish_grid(vitrine *simulation, int64_t step, double time, const vitrine_grid *grid);

/* Returns 1 if publishing a step would copy it, for data that is costly to prepare. After 0, publishing may be left out.
 * Ranks can get different answers, so nothing that they do together may depend on it. */
int vitrine_wanted(vitrine *simulation, int64_t step);

/* Gives a variable a slider in the monitor. Only vitrine_steer changes the variable, which must last until
 * vitrine_close. All ranks declare the same, in the same order. */
int vitrine_declare(vitrine *simulation, const char *name, double *variable, double least, double greatest);

/* Copies rank 0's values to all ranks. */
typedef void (*vitrine_broadcast)(double *values, int count, void *context);

/* Stores in the declared variables what the monitor has set since the last call. All ranks call it together, and so
 * they all change at the same step, whatever becomes of the renderer. A simulation of one rank needs no broadcast. */
int vitrine_steer(vitrine *simulation, vitrine_broadcast broadcast, void *context);

#ifdef MPI_VERSION
static inline void vitrine_mpi_broadcast(double *values, int count, void *comm) {
    MPI_Bcast(values, count, MPI_DOUBLE, 0, *(MPI_Comm *)comm);
}

/* Is vitrine_steer over the communicator whose ranks were given to vitrine_open. Include mpi.h first to get it. */
static inline int vitrine_steer_mpi(vitrine *simulation, MPI_Comm comm) {
    return vitrine_steer(simulation, vitrine_mpi_broadcast, &comm);
}
#endif

#ifdef __cplusplus
}
#endif

#endif
