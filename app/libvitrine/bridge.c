/* The functions of vitrine.h. They keep the program's signals away from Go, whose small stacks a handler would overrun. */
#include <signal.h>
#include <stdio.h>

#include "_cgo_export.h"

static _Thread_local char last_error[512];
static _Thread_local sigset_t programs_mask;

static void hold_signals(void) {
    sigset_t held;
    sigfillset(&held);
    sigdelset(&held, SIGSEGV);
    sigdelset(&held, SIGBUS);
    sigdelset(&held, SIGFPE);
    sigdelset(&held, SIGURG); /* by which Go preempts */
    pthread_sigmask(SIG_BLOCK, &held, &programs_mask);
}

static void release_signals(void) { pthread_sigmask(SIG_SETMASK, &programs_mask, NULL); }

/* Go's own constructor runs between these two, and all its threads keep the mask that they find. */
__attribute__((constructor(101))) static void before_go(void) { hold_signals(); }
__attribute__((constructor)) static void after_go(void) { release_signals(); }

#define RETURN_FROM_GO(call)          \
    hold_signals();                   \
    __typeof__(call) result = (call); \
    release_signals();                \
    return result

vitrine *vitrine_open(const char *name, int rank, int ranks) { RETURN_FROM_GO(vitrineGoOpen((char *)name, rank, ranks)); }

void vitrine_close(vitrine *simulation) {
    hold_signals();
    vitrineGoClose(simulation);
    release_signals();
}

int vitrine_publish_particles(vitrine *simulation, int64_t step, double time, const vitrine_particles *particles) {
    RETURN_FROM_GO(vitrineGoPublishParticles(simulation, step, time, (vitrine_particles *)particles));
}

int vitrine_publish_grid(vitrine *simulation, int64_t step, double time, const vitrine_grid *grid) {
    RETURN_FROM_GO(vitrineGoPublishGrid(simulation, step, time, (vitrine_grid *)grid));
}

int vitrine_wanted(vitrine *simulation, int64_t step) { RETURN_FROM_GO(vitrineGoWanted(simulation, step)); }

int vitrine_declare(vitrine *simulation, const char *name, double *variable, double least, double greatest) {
    RETURN_FROM_GO(vitrineGoDeclare(simulation, (char *)name, variable, least, greatest));
}

int vitrine_steer(vitrine *simulation, vitrine_broadcast broadcast, void *context) {
    RETURN_FROM_GO(vitrineGoSteer(simulation, broadcast, context));
}

const char *vitrine_error(void) { return last_error; }

void keep_error(const char *text, size_t length) { snprintf(last_error, sizeof last_error, "%.*s", (int)length, text); }

/* A broadcast may take long, and runs on the program's own stack. */
void call_broadcast(vitrine_broadcast broadcast, double *values, int count, void *context) {
    release_signals();
    broadcast(values, count, context);
    hold_signals();
}
