#include "app/program.hpp"

#include <sys/stat.h>

#include <csignal>

namespace stillframe::test {
namespace {

namespace fs = std::filesystem;

class Outputs : public Program {
protected:
    Outputs() {
        write("old.png", "earlier");
        write("frames/0001.png", "earlier");
        mkfifo(path("pipe").c_str(), 0600);
        before = files();
    }

    void expect_no_change() const {
        EXPECT_EQ(files(), before);
        EXPECT_EQ(read("old.png"), "earlier");
        EXPECT_EQ(read("frames/0001.png"), "earlier");
    }

    const std::string render = "render triangle.gltf --size 8x8 ";
    std::set<std::string> before;
};

TEST_F(Outputs, TextThatCannotBePrintedFailsTheRunAndChangesNothing) {
    for (const char* console : {">/dev/full", ">&-", "3<>pipe >pipe 3<&-"}) {
        EXPECT_TRUE(refuses(render + "--pick 1,1 -o old.png --stats new/stats.json " + console,
                            "standard output"));
    }
    EXPECT_TRUE(refuses(render + "--frames 3 -o frames --stats /dev/full", "/dev/full"));
    EXPECT_TRUE(refuses("--version >/dev/full", "standard output"));
    expect_no_change();
}

TEST_F(Outputs, ThoseThatCollideAreRefusedBeforeAnyDeviceIsOpened) {
    fs::create_symlink("frames/0000.png", path("dangling"));
    fs::create_directory_symlink("frames", path("alias"));
    fs::create_symlink("../old.png", path("frames/0002.png"));
    for (const char* options :
         {"-o d/o.png --stats d", "-o a.png --stats a.png/stats.json",
          "--frames 3 -o d/e --stats d", "--frames 3 -o d --stats d/0002.png",
          "--frames 3 -o d/ --stats d/0000.png/stats.json", "--frames 3 -o frames --stats dangling",
          "--frames 3 -o frames --stats new/../alias/0001.png",
          "--frames 3 -o frames --stats frames/0002.png"}) {
        EXPECT_TRUE(refuses(render + options, "need the same place",
                            "VK_ICD_FILENAMES=none.json VK_DRIVER_FILES=none.json"));
    }
    succeed(render + "--frames 2 -o d --stats d/0002.png");
}

TEST_F(Outputs, AReplacedFileKeepsItsModeAndALinkIsWrittenThrough) {
    fs::permissions(path("old.png"), fs::perms(0600));
    fs::permissions(path("frames/0001.png"), fs::perms(0664));
    fs::create_symlink("old.png", path("link.png"));
    fs::create_symlink("made.json", path("link.json"));
    succeed(render + "-o link.png --stats link.json");
    succeed(render + "--frames 2 -o frames");
    EXPECT_EQ(read("old.png"), read("frames/0001.png"));
    EXPECT_EQ(png("old.png").size, (Extent{8, 8}));
    EXPECT_EQ(fs::status(path("old.png")).permissions(), fs::perms(0600));
    EXPECT_EQ(fs::status(path("frames/0001.png")).permissions(), fs::perms(0664));
    before.insert({"link.png", "link.json", "made.json", "frames/0000.png"});
    EXPECT_EQ(files(), before);
}

TEST_F(Outputs, StandardOutputHoldsOnlyTheOutputThatWasSentThere) {
    const Exit exit = run(render + "--frames 1 --stats /dev/stdout");
    EXPECT_EQ(nlohmann::json::parse(exit.out)["frames"]["completed"], 1);
    EXPECT_NE(exit.err.find("Triangles"), std::string::npos);
}

TEST_F(Outputs, ADashNamesStandardOutput) {
    const Exit exit = run(render + "-o -");
    EXPECT_EQ(exit.status, 0);
    EXPECT_TRUE(exit.out.starts_with("\x89PNG") && exit.out.ends_with("IEND\xAE\x42\x60\x82"));
    EXPECT_TRUE(refuses(render + "--frames 2 -o -", "name a folder"));
    EXPECT_TRUE(refuses(render + "-o - --stats -", "both name"));
    expect_no_change();
}

TEST_F(Outputs, ARequestToStopEndsARunThatWouldTakeAnHour) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
        const Exit exit =
            run_while(render + "--frames 200 --device-delay 60000 -o frames --stats new/stats.json",
                      [&](pid_t program) {
                          kill(program, signal);
                          kill(program, signal);
                      });
        EXPECT_EQ(exit.signal, signal);
        EXPECT_EQ(exit.err, "stillframe: interrupted; nothing was written\n");
    }
    expect_no_change();
}

TEST_F(Outputs, ARunThatIsKilledLeavesNothing) {
    const Exit exit = run_while(render + "--frames 1000000 -o frames",
                                [](pid_t program) { kill(program, SIGKILL); });
    EXPECT_EQ(exit.status, -1);
    expect_no_change();
}

TEST_F(Outputs, AFailureAmongTheRenamesPutsBackWhatWasReplaced) {
    // The run waits at the pipe, after its checks and before it renames its last frame first.
    const Exit exit = run_while(render + "--frames 3 -o frames --stats pipe", [&](pid_t) {
        fs::create_directory(path("frames/0000.png"));
        EXPECT_FALSE(read("pipe").empty());
    });
    EXPECT_EQ(exit.status, 1);
    EXPECT_NE(exit.err.find("0000.png"), std::string::npos) << exit.err;
    before.insert("frames/0000.png");
    expect_no_change();
}

} // namespace
} // namespace stillframe::test
