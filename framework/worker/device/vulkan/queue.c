#include "worker/device/vulkan/queue.h"

#include "worker/problem.h"

enum { MAX_FAMILIES = 32 };

static const VkPipelineStageFlags STAGES =
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;

static uint32_t family, clock_bits;
static VkQueue queue;
static VkCommandBuffer commands;
static VkFence fence;
static bool is_recording;

// Each stamp has a query for its start, and then one for its end.
static struct {
    VkQueryPool queries; // none if the queue has no clock
    bool is_running, is_stamping;
    const char *names[MAX_STAMPS];
    int count;
    int64_t held_since; // while nothing of the timed span has gone to the device; or 0
} timer;

bool queue_choose(VkDeviceQueueCreateInfo *wanted) {
    static const float PRIORITY = 1;
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    vk.GetPhysicalDeviceQueueFamilyProperties(vulkan.physical, &count, families);
    while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        family++;
    if (family == count)
        return false;
    clock_bits = families[family].timestampValidBits;
    *wanted = (VkDeviceQueueCreateInfo){VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = family, .queueCount = 1,
                                        .pQueuePriorities = &PRIORITY};
    return true;
}

bool queue_open(void) {
    VkDevice device = vulkan.logical;
    vk.GetDeviceQueue(device, family, 0, &queue);
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = family};
    const VkFenceCreateInfo plain_fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkQueryPoolCreateInfo queries = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                           .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                           .queryCount = 2 * MAX_STAMPS};
    static VkCommandBufferAllocateInfo buffer = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                 .commandBufferCount = 1};
    return !vk.CreateCommandPool(device, &pool, NULL, &buffer.commandPool) &&
           !vk.AllocateCommandBuffers(device, &buffer, &commands) &&
           !vk.CreateFence(device, &plain_fence, NULL, &fence) &&
           (clock_bits == 0 || !vk.CreateQueryPool(device, &queries, NULL, &timer.queries));
}

static void start_recording(void) {
    const VkCommandBufferBeginInfo once = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!is_recording)
        vulkan_succeeded(vk.BeginCommandBuffer(commands, &once), "a list of commands");
    is_recording = true;
}

static void record_barrier(VkPipelineStageFlags stages, VkAccessFlags accesses) {
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask =
                                         VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .dstAccessMask = accesses};
    vk.CmdPipelineBarrier(commands, STAGES, stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static void record_time(bool is_end) {
    vk.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timer.queries,
                         2 * (uint32_t)(timer.count - 1) + is_end);
}

VkCommandBuffer command_begin(const char *name, bool stamped) {
    start_recording();
    record_barrier(STAGES, VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT |
                               VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT |
                               VK_ACCESS_TRANSFER_WRITE_BIT);
    timer.is_stamping = stamped && timer.is_running && timer.count < MAX_STAMPS;
    if (timer.is_stamping) {
        timer.names[timer.count++] = name;
        record_time(false);
    }
    return commands;
}

// When the stamps run out, the last lasts until the timer stops.
void command_end(void) {
    if (timer.is_stamping && timer.count < MAX_STAMPS)
        record_time(true);
}

// A program would record its commands once and send them often, so that time is not the kernel's.
static void end_holding(void) {
    if (timer.held_since)
        vulkan.device->setup_ns += clock_ns() - timer.held_since;
    timer.held_since = 0;
}

void vulkan_finish(void) {
    if (!is_recording)
        return;
    is_recording = false;
    record_barrier(VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    const VkSubmitInfo work = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
    if (!vulkan_succeeded(vk.EndCommandBuffer(commands), "a list of commands"))
        return;
    end_holding();
    if (!vulkan_succeeded(vk.QueueSubmit(queue, 1, &work, fence), "the work"))
        return;
    vulkan_succeeded(vk.WaitForFences(vulkan.logical, 1, &fence, VK_TRUE, UINT64_MAX),
                     "to finish the work");
    vk.ResetFences(vulkan.logical, 1, &fence);
}

// Once the host takes part in a span, nothing more is left out of its time. A step on the host can
// reach the device only by a transfer, which sends what is recorded.
void vulkan_flush(void) {
    end_holding();
}

void vulkan_start_timer(void) {
    timer.held_since = clock_ns();
    timer.count = 0;
    timer.is_running = timer.queries != VK_NULL_HANDLE;
    start_recording();
    if (timer.is_running)
        vk.CmdResetQueryPool(commands, timer.queries, 0, 2 * MAX_STAMPS);
}

// The clock may have fewer than 64 bits, and wrap.
static int64_t time_since(uint64_t first, uint64_t ticks) {
    const uint64_t mask = UINT64_MAX >> (64 - clock_bits);
    return (int64_t)((double)((ticks - first) & mask) * vulkan.limits.timestampPeriod);
}

int vulkan_stop_timer(Stamp stamps[MAX_STAMPS]) {
    if (timer.count == MAX_STAMPS) {
        start_recording();
        record_time(true);
    }
    timer.is_running = false;
    vulkan_finish();
    if (timer.count == 0 || problem_pending())
        return 0;
    uint64_t ticks[MAX_STAMPS][2];
    const VkResult result = vk.GetQueryPoolResults(
        vulkan.logical, timer.queries, 0, 2 * (uint32_t)timer.count, sizeof ticks, ticks,
        sizeof(uint64_t), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    if (!vulkan_succeeded(result, "a timer"))
        return 0;
    for (int i = 0; i < timer.count; i++)
        stamps[i] = (Stamp){timer.names[i], time_since(ticks[0][0], ticks[i][0]),
                            time_since(ticks[0][0], ticks[i][1])};
    return timer.count;
}
