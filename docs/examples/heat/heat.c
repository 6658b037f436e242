/* Heat spreads from two burners that circle in a box. Each rank holds a slab, and hands it to Vitrine.
 *
 *     mpicc -O2 heat.c -o heat -lvitrine -lm
 *     mpirun -n 4 ./heat &
 *     vitrine simulation:heat
 *
 * Its arguments are the name, the number of steps (0 for no end) and the points along an axis. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <vitrine.h>

static double diffusion = 0.1, power = 1, turning = 0.01;

/* Advances the layers from 1 to depth, of which the first is the grid's layer bottom. The walls stay cold. */
static void advance(float *next, const float *now, int n, int bottom, int depth, double angle) {
    const double bx = 0.25 * cos(angle), by = 0.25 * sin(angle), bz = 0.2 * sin(0.37 * angle), width = 0.004;
    for (int z = 1; z <= depth; z++)
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++) {
                const float *t = &now[((size_t)z * n + y) * n + x];
                double heat = *t + diffusion * (t[-1] + t[1] + t[-n] + t[n] + t[-n * n] + t[n * n] - 6 * *t) - 0.004 * *t;
                for (int side = -1; side <= 1; side += 2) {
                    double dx = (double)x / n - 0.5 - side * bx, dy = (double)y / n - 0.5 - side * by;
                    double dz = (double)(bottom + z - 1) / n - 0.5 - side * bz;
                    heat += power * fmax(1 - (dx * dx + dy * dy + dz * dz) / width, 0);
                }
                next[t - now] = (float)heat;
            }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const long steps = argc > 2 ? atol(argv[2]) : 0;
    const int n = argc > 3 ? atoi(argv[3]) : 64, bottom = n * rank / ranks, depth = n * (rank + 1) / ranks - bottom;
    const int below = rank > 0 ? rank - 1 : MPI_PROC_NULL, above = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    const size_t layer = (size_t)n * n; /* a ghost layer lies on either side of the slab */
    float *now = calloc((depth + 2) * layer, sizeof *now), *next = calloc((depth + 2) * layer, sizeof *next);

    vitrine *viewer = vitrine_open(argc > 1 ? argv[1] : "heat", rank, ranks);
    if (!viewer) {
        fprintf(stderr, "heat: %s\n", vitrine_error());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    vitrine_declare(viewer, "diffusion", &diffusion, 0, 0.16);
    vitrine_declare(viewer, "power", &power, 0, 5);
    vitrine_declare(viewer, "turning", &turning, -0.05, 0.05);

    double angle = 0;
    for (long step = 1; steps == 0 || step <= steps; step++) {
        vitrine_steer_mpi(viewer, MPI_COMM_WORLD);
        MPI_Sendrecv(now + layer, layer, MPI_FLOAT, below, 0, now + (depth + 1) * layer, layer, MPI_FLOAT, above, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Sendrecv(now + depth * layer, layer, MPI_FLOAT, above, 1, now, layer, MPI_FLOAT, below, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        advance(next, now, n, bottom, depth, angle += turning);
        float *swapped = now;
        now = next, next = swapped;

        vitrine_block slab = {.first = {0, 0, bottom}, .dims = {n, n, depth}, .values = {now + layer, VITRINE_FLOAT, 0}};
        vitrine_grid grid = {.name = "temperature", .dims = {n, n, n}, .blocks = &slab, .block_count = 1};
        if (vitrine_publish_grid(viewer, step, 0.01 * step, &grid) != 0) fprintf(stderr, "heat: %s\n", vitrine_error());

        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL); /* stands for a real solver's work */
    }
    vitrine_close(viewer);
    free(now);
    free(next);
    MPI_Finalize();
    return 0;
}
