/* A simulation without MPI that is valid C and C++. It publishes until its input ends, under a hail of signals. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <vitrine.h>

enum { count = 20000 };
static struct body {
    double x, y;
    float mass;
    signed char kind;
} bodies[count];
static volatile sig_atomic_t signals;

/* Like most handlers that write a checkpoint, it has no stack of its own, and needs more than a goroutine has. */
static void handle(int number) {
    volatile char room[1 << 16];
    for (size_t i = 0; i < sizeof room; i += 64) room[i] = (char)number;
    signals = 1;
}

static void broadcast(double *values, int length, void *calls) { *(int *)calls += length == 1 && values != NULL; }

static vitrine_array member(const void *first, vitrine_type type) {
    vitrine_array array = {first, type, sizeof bodies[0]};
    return array;
}

int main(int argc, char **argv) {
    vitrine_particles p;
    memset(&p, 0, sizeof p);
    vitrine *none = vitrine_open("no good", 0, 1);
    printf("%d %s\n", vitrine_publish_particles(none, 0, 0, &p), vitrine_error());
    vitrine_close(none);

    vitrine *viewer = vitrine_open(argv[argc - 1], 0, 1);
    double scale = 1;
    vitrine_declare(viewer, "scale", &scale, 1, 10);
    p.count = count, p.x = member(&bodies[0].x, VITRINE_DOUBLE), p.y = member(&bodies[0].y, (vitrine_type)0);
    int status = vitrine_publish_particles(viewer, 0, 0, &p);
    printf("%d %s\n", status, vitrine_error());
    fflush(stdout);
    p.y.type = VITRINE_DOUBLE, p.mass = member(&bodies[0].mass, VITRINE_FLOAT), p.kind = member(&bodies[0].kind, VITRINE_INT8);

    struct itimerval often = {{0, 200}, {0, 200}};
    signal(SIGALRM, handle);
    setitimer(ITIMER_REAL, &often, NULL);
    struct pollfd input = {0, POLLIN, 0};
    int calls = 0, step = 0;
    for (status = 0; poll(&input, 1, 0) <= 0;) {
        status |= vitrine_steer(viewer, broadcast, &calls);
        if (!vitrine_wanted(viewer, ++step)) continue;
        for (int i = 0; i < count; i++) {
            struct body b = {scale * i, (double)step, 0.5f, VITRINE_DISK};
            bodies[i] = b;
        }
        status |= vitrine_publish_particles(viewer, step, 0.5 * step, &p);
    }
    const int was_signalled = signals;

    /* No thread of the library may take a signal that the program holds back. */
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    sigprocmask(SIG_BLOCK, &alarm, NULL);
    signals = 0;
    poll(NULL, 0, 20);
    vitrine_close(viewer);
    return status != 0 || calls != step || !was_signalled || signals;
}
