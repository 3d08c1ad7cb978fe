/*
 * Stands in for libnvidia-ml. Every call reads the file STATE, which has the word hang or crash, or a line for each card:
 *   BUS MINOR ECC_ERRORS INSTANCES
 * A card with minor -1 is lost. The file STATE.xid, with CARD XID GPU_INSTANCE, is one event.
 * Compiling with "-include nvml.h" checks the functions against NVIDIA's declarations, and uses its types.
 */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifndef NVML_API_VERSION
typedef int nvmlReturn_t, nvmlMemoryErrorType_t, nvmlEccCounterType_t;
typedef void *nvmlDevice_t, *nvmlEventSet_t;
typedef struct { char legacy[16]; unsigned numbers[5]; char busId[32]; } nvmlPciInfo_t;
typedef struct {
  nvmlDevice_t device;
  unsigned long long eventType, eventData;
  unsigned gpuInstanceId, computeInstanceId;
} nvmlEventData_t;
typedef struct { unsigned gpu, memory; } nvmlUtilization_t;
typedef struct { unsigned version; unsigned long long total, reserved, free, used; } nvmlMemory_v2_t;
#define nvmlMemory_v2 (sizeof(nvmlMemory_v2_t) | 2 << 24)
#endif

enum { INVALID = 2, UNSUPPORTED = 3, ABSENT = 6, TIMED_OUT = 10, LOST = 15 };

static struct { int bus, minor, errors, instances; } cards[8];

#define HANDLE(card, instance) ((nvmlDevice_t)(intptr_t)(256 * ((card) + 1) + (instance)))
#define CARD(device) cards[(intptr_t)(device) / 256 - 1]
#define INSTANCE(device) ((int)((intptr_t)(device) % 256))

static unsigned load(void) {
  char line[80];
  unsigned n = 0;
  FILE *file = fopen(STATE, "r");
  while (fgets(line, sizeof line, file)) {
    while (!strncmp(line, "hang", 4)) pause();
    if (!strncmp(line, "crash", 5)) raise(SIGKILL);
    n += sscanf(line, "%x %d %d %d", &cards[n].bus, &cards[n].minor, &cards[n].errors, &cards[n].instances) == 4;
  }
  fclose(file);
  return n;
}

nvmlReturn_t nvmlInit_v2(void) { return load(), 0; }
nvmlReturn_t nvmlEventSetCreate(nvmlEventSet_t *set) { return *set = (nvmlEventSet_t)cards, 0; }
nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *count) { return *count = load(), 0; }
nvmlReturn_t nvmlDeviceGetMinorNumber(nvmlDevice_t d, unsigned *minor) { return *minor = CARD(d).minor, 0; }
nvmlReturn_t nvmlDeviceGetMaxMigDeviceCount(nvmlDevice_t d, unsigned *count) { return *count = 7, 0; }
nvmlReturn_t nvmlDeviceGetGpuInstanceId(nvmlDevice_t d, unsigned *id) { return *id = 6 + INSTANCE(d), 0; }
nvmlReturn_t nvmlDeviceGetComputeInstanceId(nvmlDevice_t d, unsigned *id) { return *id = 0, 0; }

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device) {
  *device = HANDLE(index, 0);
  return cards[index].minor < 0 ? LOST : 0;
}

nvmlReturn_t nvmlDeviceGetMigDeviceHandleByIndex(nvmlDevice_t d, unsigned index, nvmlDevice_t *instance) {
  *instance = (nvmlDevice_t)((intptr_t)d + index + 1);
  return (int)index < CARD(d).instances ? 0 : ABSENT;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t d, char *name, unsigned size) {
  snprintf(name, size, "NVIDIA A100-SXM4-40GB%s", INSTANCE(d) ? " MIG 1g.5gb" : "");
  return 0;
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t d, char *uuid, unsigned size) {
  snprintf(uuid, size, INSTANCE(d) ? "MIG-%x-%d" : "GPU-%x", CARD(d).bus, INSTANCE(d));
  return 0;
}

nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t d, nvmlPciInfo_t *pci) {
  memset(pci, 0, sizeof *pci);
  snprintf(pci->busId, sizeof pci->busId, "%08X:%02X:%02X.0", 0, CARD(d).bus, 0);
  return 0;
}

nvmlReturn_t nvmlDeviceGetMigMode(nvmlDevice_t d, unsigned *current, unsigned *pending) {
  *current = 1;
  *pending = 0;
  return CARD(d).instances ? 0 : UNSUPPORTED;
}

nvmlReturn_t nvmlDeviceGetTotalEccErrors(
    nvmlDevice_t d, nvmlMemoryErrorType_t type, nvmlEccCounterType_t counter, unsigned long long *count) {
  *count = CARD(d).errors;
  return type == 1 && counter == 0 ? 0 : INVALID;
}

/* Card N is 30 + 10 N percent busy, with N + 1 GiB in use. */
nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t d, nvmlUtilization_t *rates) {
  rates->gpu = 30 + 10 * CARD(d).minor;
  return CARD(d).instances ? UNSUPPORTED : 0;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t d, nvmlMemory_v2_t *memory) {
  memory->used = (CARD(d).minor + 1ULL) << 30;
  return memory->version == nvmlMemory_v2 ? 0 : INVALID;
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t d, unsigned *milliwatts) {
  *milliwatts = 60000;
  return INSTANCE(d) ? INVALID : 0;
}

/* The card with minor 2 draws 250 W by its count. The others are too old to have one. */
nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t d, unsigned long long *millijoules) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  *millijoules = now.tv_sec * 250000ULL + now.tv_nsec / 4000;
  return CARD(d).minor == 2 ? 0 : UNSUPPORTED;
}

nvmlReturn_t nvmlDeviceRegisterEvents(nvmlDevice_t d, unsigned long long types, nvmlEventSet_t set) {
  return types == 8 && set == (nvmlEventSet_t)cards ? 0 : INVALID;
}

/* Times out early, so that a test's changes are soon seen. */
nvmlReturn_t nvmlEventSetWait_v2(nvmlEventSet_t set, nvmlEventData_t *event, unsigned millis) {
  int card;
  usleep(50000);
  FILE *file = fopen(STATE ".xid", "r");
  if (!file) return TIMED_OUT;
  int read = fscanf(file, "%d %llu %u", &card, &event->eventData, &event->gpuInstanceId);
  fclose(file);
  unlink(STATE ".xid");
  event->device = HANDLE(card, 0);
  event->eventType = 8;
  return read == 3 ? 0 : INVALID;
}
