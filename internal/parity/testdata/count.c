// A plugin for qemu-user that counts the guest's instructions. The guest asks by a system call with QUESTION and a file
// descriptor as its arguments, and finds there the counts of its own thread and of all threads.

#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#define QUESTION 0x67756c6c79

// Debian ships no header for plugins. These calls are the same in every version of their interface.
struct block;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, struct block *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *, void (*)(unsigned, void *), int flags, void *data);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t id, void (*)(uint64_t, unsigned, int64_t, uint64_t, uint64_t));
size_t qemu_plugin_tb_n_insns(const struct block *);

int qemu_plugin_version = VERSION;

enum { THREADS = 256 };
static uint64_t counts[THREADS];

static void run_block(unsigned thread, void *length) { counts[thread % THREADS] += (uintptr_t)length; }

static void translate(uint64_t id, struct block *block) {
    qemu_plugin_register_vcpu_tb_exec_cb(block, run_block, 0, (void *)qemu_plugin_tb_n_insns(block));
}

static void answer(uint64_t id, unsigned thread, int64_t call, uint64_t question, uint64_t file) {
    if (question != QUESTION) return;
    uint64_t both[2] = {counts[thread % THREADS], 0};
    for (int i = 0; i < THREADS; i++) both[1] += counts[i];
    if (write(file, both, sizeof both) != sizeof both) abort();
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, translate);
    qemu_plugin_register_vcpu_syscall_cb(id, answer);
    return 0;
}
