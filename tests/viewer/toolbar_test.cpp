#include "support/stage.hpp"
#include "viewer/input.hpp"
#include "viewer/panels.hpp"
#include "viewer/theme.hpp"

#include <SDL.h>

namespace stillframe::app {
namespace {

using test::ok;

/// The toolbar of a subject with one clip, laid out frame by frame as the viewer does it.
class Toolbar : public testing::Test {
protected:
    void play_clip_named(const std::string& name) {
        auto subject = std::make_unique<Subject>();
        subject->clips = {ok(Clip::create({name, {{.times = {0}, .values = {0, 0, 0}}}}))};
        subject->opening.clip = 0;
        director.emplace(std::move(subject), preparer);
        settle();
    }

    /// Lays out enough frames for all input to arrive, and for windows to find their sizes.
    void settle() {
        static_cast<void>(input.poll());
        for (int frame = 0; frame < 8; ++frame) {
            ImGui::GetIO().DisplaySize = {static_cast<float>(picture.width),
                                          static_cast<float>(picture.height)};
            input.feed_ui(1);
            ImGui::NewFrame();
            bool escape = input.escaped();
            show_toolbar(*director, picture, escape);
            quits += escape ? 1 : 0;
            ImGui::Render();
        }
        shown = copy_of(*ImGui::GetDrawData());
    }

    /// The least and the greatest corner of what is drawn.
    [[nodiscard]] std::pair<glm::vec2, glm::vec2> bounds() const {
        std::pair corners{shown.vertices.at(0).pixel, shown.vertices.at(0).pixel};
        for (const UiFrame::Vertex& vertex : shown.vertices) {
            corners = {glm::min(corners.first, vertex.pixel),
                       glm::max(corners.second, vertex.pixel)};
        }
        return corners;
    }

    void click_the_list() const {
        const glm::ivec2 at(bounds().first + glm::vec2(em(3), em(1.4F)));
        for (const bool down : {true, false}) {
            SDL_Event event{.button = {.type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                       .button = SDL_BUTTON_LEFT,
                                       .state = Uint8(down ? SDL_PRESSED : SDL_RELEASED),
                                       .x = at.x,
                                       .y = at.y}};
            SDL_PushEvent(&event);
        }
    }
    static void press_escape(Uint8 repeat = 0) {
        SDL_Event event{
            .key = {.type = SDL_KEYDOWN, .repeat = repeat, .keysym = {.sym = SDLK_ESCAPE}}};
        SDL_PushEvent(&event);
    }
    [[nodiscard]] static int windows_shown() { return ImGui::GetDrawData()->CmdListsCount; }

    Window window = ok(Window::open({64, 64}));
    UiContext context{1};
    Input input;
    Preparer preparer;
    std::optional<Director> director;
    Extent picture{960, 800};
    UiFrame shown;
    int quits = 0;
};

TEST_F(Toolbar, EscClosesTheListOfClipsAndOnlyThenQuits) {
    play_clip_named("Run");
    click_the_list();
    settle();
    ASSERT_EQ(windows_shown(), 2);

    press_escape();
    press_escape(/*repeat=*/1);
    settle();
    EXPECT_EQ(windows_shown(), 1);
    EXPECT_EQ(quits, 0);
    EXPECT_EQ(director->direction.clip, 0U);

    press_escape();
    settle();
    EXPECT_EQ(quits, 1);
}

TEST_F(Toolbar, EscClosesAListThatWasOpenedWithinTheSameSlowFrame) {
    play_clip_named("Run");
    click_the_list();
    press_escape();
    settle();
    EXPECT_EQ(windows_shown(), 1);
    EXPECT_EQ(quits, 0);
}

TEST_F(Toolbar, TheClosedListShowsEveryLetterOfALongName) {
    constexpr std::size_t vertices_of_a_letter = 4;
    play_clip_named("n");
    const std::size_t with_one_letter = shown.vertices.size();
    play_clip_named(std::string(61, 'n'));
    EXPECT_EQ(shown.vertices.size(), with_one_letter + 60 * vertices_of_a_letter);
}

TEST_F(Toolbar, ItStaysInsideThePictureWhateverTheName) {
    for (const std::uint32_t width : {360U, 500U, 640U, 800U, 960U}) {
        for (const std::size_t letters : {3, 30, 60, 500}) {
            picture.width = width;
            play_clip_named(std::string(letters, 'n'));
            const auto [least, greatest] = bounds();
            EXPECT_GT(least.x, 0) << letters << " letters in " << width;
            EXPECT_LT(greatest.x, width) << letters << " letters in " << width;
        }
    }
}

} // namespace
} // namespace stillframe::app
