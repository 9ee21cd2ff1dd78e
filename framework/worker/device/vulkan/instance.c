#include "worker/device/vulkan/instance.h"

#include "worker/device/vulkan/features.h"
#include "worker/problem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TOOLS = 16, MAX_FINDING_LENGTH = 800, MINOR_SHIFT = 12 };

// Until the device is open, a layer's warnings are about its own settings.
static bool heeds_warnings;

// A layer puts handles before what it has found, and quotes the specification after it.
static void report_finding(const char *rule, const char *text) {
    static const char *const ENDS[] = {" Command buffer (", "The Vulkan spec states"};
    for (const char *bar; (bar = strstr(text, " | "));)
        text = bar + strlen(" | ");
    int length = assay_min((int)strlen(text), MAX_FINDING_LENGTH);
    for (int i = 0; i < ASSAY_COUNT(ENDS); i++)
        if (strstr(text, ENDS[i]))
            length = assay_min(length, (int)(strstr(text, ENDS[i]) - text));
    problem_report(STATUS_FAILED, "Vulkan's validation layer reports: %.*s (%s)", length, text,
                   rule ? rule : "no rule is named");
}

static VkBool32 take_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                             VkDebugUtilsMessageTypeFlagsEXT types,
                             const VkDebugUtilsMessengerCallbackDataEXT *message, void *unused) {
    (void)types, (void)unused;
    if (heeds_warnings || severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT)
        report_finding(message->pMessageIdName, message->pMessage);
    return VK_FALSE;
}

static const VkDebugUtilsMessengerCreateInfoEXT LISTENER = {
    VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, .pfnUserCallback = take_message};

static void listen_to_layers(void) {
    const PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vk.GetInstanceProcAddr(
            vulkan.instance, "vkCreateDebugUtilsMessengerEXT");
    static VkDebugUtilsMessengerEXT messenger;
    create(vulkan.instance, &LISTENER, NULL, &messenger);
}

static VkResult create_instance(void) {
    const char *const messages = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    char *extensions = list_extensions(VK_NULL_HANDLE);
    const bool has_messages = find_word(extensions, messages) >= 0;
    free(extensions);
    const VkApplicationInfo application = {
        VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "Assay",
        .apiVersion = VK_API_VERSION_1_0 + (VULKAN_MINOR_VERSION << MINOR_SHIFT)};
    const VkInstanceCreateInfo wanted = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, has_messages ? &LISTENER : NULL,
        .pApplicationInfo = &application, .enabledExtensionCount = has_messages,
        .ppEnabledExtensionNames = &messages};
    const VkResult result = vk.CreateInstance(&wanted, NULL, &vulkan.instance);
    if (result == VK_SUCCESS && has_messages)
        listen_to_layers();
    return result;
}

char *vulkan_load(void) {
    static const char *const NAMES[] = {VULKAN_FUNCTIONS(LIBRARY_NAME) NULL};
    char *fault = library_load("libvulkan.so.1 libvulkan.so", NAMES, &vk);
    if (fault)
        return fault;
    const VkResult result = create_instance();
    // That is how the loader says that there is no driver.
    if (result == VK_SUCCESS || result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return NULL;
    char *name = vulkan_error_name(result);
    fault = text_format("Vulkan does not start: %s", name);
    free(name);
    return fault;
}

// A machine's own chip may come before its card, so the cards are listed first.
int vulkan_list_devices(DeviceOffer offers[MAX_OFFERS]) {
    VkPhysicalDevice devices[MAX_OFFERS];
    uint32_t count = MAX_OFFERS;
    if (!vulkan.instance || vk.EnumeratePhysicalDevices(vulkan.instance, &count, devices) < 0)
        return 0;
    int listed = 0;
    for (int wants_cards = 1; wants_cards >= 0; wants_cards--) {
        for (uint32_t i = 0; i < count; i++) {
            VkPhysicalDeviceProperties facts;
            vk.GetPhysicalDeviceProperties(devices[i], &facts);
            if ((facts.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) != wants_cards)
                continue;
            DeviceOffer *offer = &offers[listed++];
            *offer = (DeviceOffer){.is_software = facts.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                                   .handle = devices[i]};
            snprintf(offer->name, sizeof offer->name, "%s", facts.deviceName);
        }
    }
    return listed;
}

// A layer brings this function, though the device does not then list its extension.
bool vulkan_is_validated(void) {
    const PFN_vkGetPhysicalDeviceToolPropertiesEXT list_tools =
        (PFN_vkGetPhysicalDeviceToolPropertiesEXT)vk.GetInstanceProcAddr(
            vulkan.instance, "vkGetPhysicalDeviceToolPropertiesEXT");
    VkPhysicalDeviceToolPropertiesEXT tools[MAX_TOOLS];
    for (int i = 0; i < MAX_TOOLS; i++)
        tools[i] = (VkPhysicalDeviceToolPropertiesEXT){
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES_EXT};
    uint32_t count = MAX_TOOLS;
    if (!list_tools || list_tools(vulkan.physical, &count, tools) < 0)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (tools[i].purposes & VK_TOOL_PURPOSE_VALIDATION_BIT_EXT)
            return true;
    return false;
}

// A layer's threads and locks do not outlive the end of a program whose device is still open.
static void close_device(void) {
    vk.DestroyDevice(vulkan.logical, NULL);
}

void vulkan_heed_layer(void) {
    heeds_warnings = true;
    atexit(close_device);
}
