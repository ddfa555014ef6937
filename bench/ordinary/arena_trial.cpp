// Lets the example game play itself.

#include "frame_loop.hpp"
#include "ordinary/contests.hpp"
#include "ordinary/pieces.hpp"
#include "placing.hpp"

#include <arena/game.hpp>

#include <set>

namespace stillframe::bench {
namespace {

class ArenaTrial final : public Trial {
public:
    ArenaTrial(std::size_t enemies, const Way& way) : enemies_(enemies), loop_(way) {}

    std::size_t build_scene() override {
        game_.emplace(enemies_);
        for (const vulkan::Output& output : game_->outputs({1280, 720}, {})) {
            loop_.show(output.camera, must(game_->scene.camera(output.camera)).size);
        }
        // By now the mob has closed in, and sparks fly.
        game_->advance(4.0);
        return game_->scene.object_count();
    }

    void stage(std::uint32_t /*frame*/) override {}

    /// The game's rules cast rays and edit as they go, so all of its step is timed.
    void run_frame() override {
        loop_.release();
        game_->advance(arena::Game::step_seconds);
        loop_.run(game_->scene, true);
    }

    std::size_t finish_frame() override { return loop_.finish(); }

    Seen check() override {
        const Snapshot& frame = loop_.frame();
        const View& view = frame.cameras().front();
        std::set<std::pair<ObjectId, std::uint32_t>> drawn;
        for (const Slice<Draw> list : {view.opaque, view.deferred, view.blended}) {
            for (const Draw& draw : frame[list]) {
                for (const std::uint32_t index : frame.instances_of(draw)) {
                    drawn.emplace(frame.instances()[index].object, frame.instances()[index].part);
                }
            }
        }
        const Affine place{glm::transpose(glm::mat3(view.view)), view.position};
        const Sight sight(must(game_->scene.camera(view.camera)), place.decomposed());
        for (const Piece& piece : pieces_of(game_->scene, step_blend)) {
            require(!sight.sees(piece) || drawn.contains({piece.object, piece.part}),
                    "object {} is in view, and is not drawn", piece.object.index);
        }
        return {drawn.size(), frame.entries().size()};
    }

private:
    std::size_t enemies_;
    std::optional<arena::Game> game_;
    FrameLoop loop_;
};

} // namespace

std::function<std::unique_ptr<Trial>(const Way&)> arena_trials(double scale) {
    return [enemies = static_cast<std::size_t>(std::ceil(300 * scale))](const Way& way) {
        return std::make_unique<ArenaTrial>(enemies, way);
    };
}

} // namespace stillframe::bench
