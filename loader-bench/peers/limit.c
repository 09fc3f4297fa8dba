/* The native limit: a gather on two threads, with prefetch instructions, a ready-made order and no hand-off.
   Compile with IN, OUT, SCALED, SEQUENCES, ROWS, WIDTH (for sequences, the longest) and BATCH defined.
   Run as `limit VALUES.npy LABELS_OR_OFFSETS.npy`; each line of seconds is answered with records per second. */
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>

enum { THREADS = 2, NPY_HEADER = 128, CLASSES = 10, ROW_BYTES = WIDTH * sizeof(IN), AHEAD = ROW_BYTES < 512 ? 24 : 4 };

struct worker {
  _Alignas(64) long at, done;
  OUT *out;
  float *hot;
};

static const IN *x;
static const void *companion;
static uint32_t *order;
static double deadline;

static const void *map(const char *path) {
  struct stat status;
  int file = open(path, O_RDONLY);
  if (file < 0 || fstat(file, &status)) {
    perror(path);
    exit(1);
  }
  return (char *)mmap(0, status.st_size, PROT_READ, MAP_SHARED | MAP_POPULATE, file, 0) + NPY_HEADER;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static void dense(const uint32_t *index, OUT *restrict out, float *restrict hot) {
  const int32_t *y = companion;
  memset(hot, 0, BATCH * CLASSES * sizeof *hot);
  for (long i = 0; i < BATCH; i++, out += WIDTH) {
    const char *next = (const char *)(x + (long)index[i + AHEAD] * WIDTH);
    for (long b = 0; b < (ROW_BYTES < 2048 ? ROW_BYTES : 320); b += 64) __builtin_prefetch(next + b);
    __builtin_prefetch(y + index[i + AHEAD]);
    const IN *row = x + (long)index[i] * WIDTH;
    if (SCALED) for (long j = 0; j < WIDTH; j++) out[j] = row[j] * (1.f / 255);
    else if (__builtin_types_compatible_p(IN, OUT)) memcpy(out, row, ROW_BYTES);
    else for (long j = 0; j < WIDTH; j++) out[j] = row[j];
    hot[i * CLASSES + y[index[i]]] = 1;
  }
}

static void padded(const uint32_t *index, OUT *restrict out) {
  const int64_t *offsets = companion;
  long longest = 0;
  for (int i = 0; i < BATCH; i++) {
    long length = offsets[index[i] + 1] - offsets[index[i]];
    if (length > longest) longest = length;
    for (int b = 0; b < 256; b += 64) __builtin_prefetch((const char *)(x + offsets[index[i]]) + b);
  }
  for (int i = 0; i < BATCH; i++, out += longest) {
    const IN *row = x + offsets[index[i]];
    long length = offsets[index[i] + 1] - offsets[index[i]];
    for (long j = 0; j < length; j++) out[j] = row[j];
    memset(out + length, 0, (longest - length) * sizeof *out);
  }
}

static void *work(void *argument) {
  struct worker *self = argument;
  for (self->done = 0; now() < deadline;) {
    for (long rows = 0; rows * ROW_BYTES < 1 << 20; rows += BATCH) {
      if (SEQUENCES) padded(order + self->at, self->out);
      else dense(order + self->at, self->out, self->hot);
      __asm__ volatile("" : : "r"(self->out), "r"(self->hot) : "memory");
      self->at = self->at + THREADS * BATCH < ROWS ? self->at + THREADS * BATCH : self->at % (THREADS * BATCH);
      self->done += BATCH;
    }
  }
  return 0;
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  x = map(argv[1]);
  companion = map(argv[2]);
  order = calloc(ROWS + BATCH + AHEAD, sizeof *order);
  for (long i = 0; i < ROWS; i++) {
    long j = lrand48() % (i + 1);
    order[i] = order[j];
    order[j] = i;
  }
  struct worker workers[THREADS];
  for (long i = 0; i < THREADS; i++) {
    workers[i] = (struct worker){i * BATCH, 0, aligned_alloc(64, 64L * BATCH * WIDTH), aligned_alloc(64, 64L * BATCH)};
  }
  for (double seconds; scanf("%lf", &seconds) == 1; fflush(stdout)) {
    pthread_t threads[THREADS];
    double start = now();
    deadline = start + seconds;
    long done = 0;
    for (int i = 0; i < THREADS; i++) pthread_create(threads + i, 0, work, workers + i);
    for (int i = 0; i < THREADS; i++) {
      pthread_join(threads[i], 0);
      done += workers[i].done;
    }
    printf("%.0f\n", done / (now() - start));
  }
}
