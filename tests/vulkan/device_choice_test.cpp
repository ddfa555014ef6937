#include "fixture.hpp"

#include "vulkan/device/device_choice.hpp"
#include "vulkan/device/device_needs.hpp"

#include <stillframe/vulkan/interop.hpp>

#include <gmock/gmock.h>

namespace stillframe::test {
namespace {

using DeviceType = vulkan::vk::PhysicalDeviceType;

class Choosing : public testing::Test {
protected:
    void refuse(std::size_t index) {
        devices[index].usable = fail(ErrorCode::NoDevice, "{} is too old", devices[index].name);
    }
    Result<std::size_t> choose(vulkan::DeviceSettings settings = {}) {
        settings.on_passed_over = [this](std::string_view reason) { told.emplace_back(reason); };
        return vulkan::choose_among(devices, settings);
    }

    std::vector<vulkan::Candidate> devices{{"soft", DeviceType::eCpu},
                                           {"chip", DeviceType::eIntegratedGpu},
                                           {"card", DeviceType::eDiscreteGpu},
                                           {"spare", DeviceType::eDiscreteGpu}};
    std::vector<std::string> told;
};

TEST_F(Choosing, TakesTheFirstDiscreteGpuOrForLowPowerTheIntegratedOne) {
    EXPECT_EQ(ok(choose()), 2U);
    EXPECT_EQ(ok(choose({.low_power = true})), 1U);
    refuse(0);
    refuse(2);
    EXPECT_EQ(ok(choose()), 3U);
    EXPECT_TRUE(told.empty());
}

TEST_F(Choosing, SaysWhyEachBetterDeviceWasPassedOver) {
    devices.pop_back();
    refuse(1);
    refuse(2);
    EXPECT_EQ(ok(choose()), 0U);
    EXPECT_THAT(told, testing::ElementsAre("drawing on 'soft', since chip is too old",
                                           "drawing on 'soft', since card is too old"));
    testing::internal::CaptureStderr();
    ok(vulkan::choose_among(devices, {}));
    EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("card is too old"));
}

TEST_F(Choosing, NeverPutsAnotherInThePlaceOfOneThatWasNamed) {
    refuse(2);
    EXPECT_TRUE(fails(choose({.name = "CARD"}), ErrorCode::NoDevice, "card is too old"));
    EXPECT_EQ(ok(choose({.name = "0"})), 0U);
    EXPECT_EQ(ok(choose({.name = "ar"})), 3U);
    EXPECT_TRUE(told.empty());
}

TEST_F(Choosing, GivesEveryReasonWhenNoneWillDo) {
    devices.resize(2);
    refuse(0);
    refuse(1);
    EXPECT_TRUE(fails(choose(), ErrorCode::NoDevice, "soft is too old; chip is too old"));
    devices.clear();
    EXPECT_TRUE(fails(choose(), ErrorCode::NoDevice, "no Vulkan driver"));
}

TEST(Hosts, MakeTheirInstanceAndDeviceWithOneCallEachAndMayRuleDevicesOut) {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                              .pApplicationInfo = &application};
    vulkan::HostDevice host{.instance = ok(vulkan::create_instance(info))};
    const auto blind = [](VkPhysicalDevice /*device*/) -> Result<> {
        return fail(ErrorCode::NoDevice, "it has no display");
    };
    EXPECT_TRUE(fails(vulkan::choose_device(host.instance, {}, blind), ErrorCode::NoDevice,
                      "it has no display"));

    host.physical_device = ok(vulkan::choose_device(host.instance));
    host.queue_family = vulkan::drawing_family(host.physical_device).value();
    EXPECT_TRUE(fails(vulkan::create_device(host.physical_device, std::array{99U}),
                      ErrorCode::InvalidArgument, "family 99"));
    host.device = ok(vulkan::create_device(host.physical_device,
                                           std::array{host.queue_family, host.queue_family}));
    vkGetDeviceQueue(host.device, host.queue_family, 0, &host.queue);
    Studio studio;
    studio.add(quad(), unlit(red));
    EXPECT_EQ(color_at(ok(ok(vulkan::adopt_device(host)).render(studio.frame())), {32, 32}), red);
    vkDestroyDevice(host.device, nullptr);
    vkDestroyInstance(host.instance, nullptr);

    const char* const absent = "VK_LAYER_absent";
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &absent;
    EXPECT_TRUE(fails(vulkan::create_instance(info), ErrorCode::NoDevice, absent));
}

} // namespace
} // namespace stillframe::test
