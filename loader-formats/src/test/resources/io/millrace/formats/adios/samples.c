/*
 * Writes the BP files in this folder with ADIOS 1.13.1 (Debian: libadios-openmpi-dev, openmpi-bin, and the -dev
 * packages of the libraries that `adios_config -l` names):
 *
 *   mpicc samples.c -o /tmp/samples -L/usr/lib/x86_64-linux-gnu/adios/openmpi $(adios_config -l)
 *   mpirun --oversubscribe -n 2 /tmp/samples
 */
#include <adios.h>
#include <complex.h>
#include <stdio.h>

static int rank;
static int64_t group, file;

static void declare(const char *name, const char *method, const char *time, enum ADIOS_STATISTICS_FLAG statistics) {
    adios_declare_group(&group, name, time, statistics);
    adios_select_method(group, method, "", "");
}

static void begin(const char *name, int step, MPI_Comm writers) {
    char path[64];
    sprintf(path, "%s.bp", name);
    adios_delete_vardefs(group);
    adios_open(&file, name, path, step ? "a" : "w", writers);
}

static void put(const char *name, enum ADIOS_DATATYPES type, const char *local, const char *global, const char *offset,
                const char *transform, const void *values) {
    int64_t variable = adios_define_var(group, name, "", type, local, global, offset);
    if (transform) {
        adios_set_transform(variable, transform);
    }
    adios_write_byid(file, variable, values);
}

/* Two writers and three steps of five rows. Cell c of row r, counted over all steps, holds 10 r + c. */
static void rows(const char *name, const char *method) {
    declare(name, method, "", adios_stat_minmax);
    for (int step = 0; step < 3; step++) {
        unsigned char images[3][4];
        int labels[3];
        short halves[5][2];
        for (int row = 0; row < 3; row++) {
            labels[row] = 5 * step + (rank ? 0 : 3) + row;
            for (int cell = 0; cell < 4; cell++) {
                images[row][cell] = 10 * labels[row] + cell;
            }
        }
        for (int cell = 0; cell < 10; cell++) {
            halves[cell / 2][cell % 2] = 10 * (5 * step + cell / 2) + 2 * rank + cell % 2;
        }
        begin(name, step, MPI_COMM_WORLD);
        put("images", adios_unsigned_byte, rank ? "3,4" : "2,4", "5,4", rank ? "0,0" : "3,0", NULL, images);
        put("labels", adios_integer, rank ? "3" : "2", "5", rank ? "0" : "3", NULL, labels);
        put("halves", adios_short, "5,2", "5,4", rank ? "0,2" : "0,0", NULL, halves);
        adios_close(file);
    }
}

/* One writer and two steps, with every kind of variable and attribute. */
static void kinds(void) {
    int counting[] = {1, 2, 3, 4, 5, 6}, sizes[] = {4, 5};
    float complex waves[] = {1 + 2 * I, 3 - 4 * I};
    long double precise[] = {0.1L, -3};
    const char *classes[] = {"cat", "dog"};
    declare("kinds", "MPI", "t", adios_stat_full);
    for (int step = 0; step < 2; step++) {
        adios_delete_attrdefs(group);
        adios_define_attribute_byvalue(group, "epoch", "", adios_integer, 1, &step);
        begin("kinds", step, MPI_COMM_SELF);
        put("step", adios_integer, "", "", "", NULL, &step);
        put("phase", adios_string, "", "", "", NULL, step ? "steady" : "go");
        put("joined", adios_integer, "1,2", "JoinedDim,2", "0,0", NULL, counting);
        put("joined", adios_integer, step ? "2,2" : "1,2", "JoinedDim,2", "0,0", NULL, counting + 2);
        put("ragged", adios_integer, step ? "t,3" : "t,2", "", "", NULL, counting);
        put("flat", adios_integer, "1,2", "", "", NULL, counting);
        put("timed", adios_integer, "t,2", "2", "0", NULL, counting + step);
        put("particles", adios_integer, step ? "0" : "2", step ? "0" : "2", "0", NULL, counting);
        adios_define_attribute(group, "now", "", adios_unknown, NULL, "phase");
        if (step == 1) {
            put("waves", adios_complex, "2", "2", "0", NULL, waves);
            put("precise", adios_long_double, "2", "2", "0", NULL, precise);
            put("holed", adios_integer, "2", "6", "1", NULL, counting);
            put("overlaid", adios_integer, "3", "5", "0", NULL, counting);
            put("overlaid", adios_integer, "2", "5", "2", NULL, counting + 4);
            adios_define_attribute_byvalue(group, "sizes", "", adios_integer, 2, sizes);
            adios_define_attribute_byvalue(group, "classes", "", adios_string_array, 2, classes);
            adios_define_attribute(group, "units", "waves", adios_string, "m", NULL);
        }
        adios_close(file);
    }
}

/* A 16 x 8 array in two blocks under each transform. Row r holds r. */
static void packed(void) {
    const char *transforms[] = {"identity", "zlib", "bzip2", "lz4", "blosc"};
    int values[128];
    for (int cell = 0; cell < 128; cell++) {
        values[cell] = cell / 8;
    }
    declare("packed", "MPI", "", adios_stat_minmax);
    begin("packed", 0, MPI_COMM_SELF);
    for (int i = 0; i < 5; i++) {
        put(transforms[i], adios_integer, "8,8", "16,8", "0,0", transforms[i], values);
        put(transforms[i], adios_integer, "8,8", "16,8", "8,0", transforms[i], values + 64);
    }
    adios_close(file);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    adios_init_noxml(MPI_COMM_WORLD);
    rows("rows", "MPI");
    rows("subfiles", "POSIX");
    if (rank == 0) {
        kinds();
        packed();
    }
    adios_finalize(rank);
    return MPI_Finalize();
}
