// Zips, both ordinary and crafted.
#include <archive.h>
#include <archive_entry.h>

#include "classroom.hpp"

namespace course {
namespace {

struct ZipEntry {
    std::string name;
    std::string content;
    bool is_link = false;  // To `content`.
};

void write_zip(const fs::path& path, const std::vector<ZipEntry>& entries) {
    fs::create_directories(path.parent_path());
    archive* writer = archive_write_new();
    archive_write_set_format_zip(writer);
    REQUIRE(archive_write_open_filename(writer, path.c_str()) == ARCHIVE_OK);
    for (const auto& [name, content, is_link] : entries) {
        archive_entry* entry = archive_entry_new();
        archive_entry_copy_pathname(entry, name.c_str());
        archive_entry_set_mode(entry, (is_link ? AE_IFLNK : AE_IFREG) | 0644);
        archive_entry_set_size(entry, is_link ? 0 : static_cast<la_int64_t>(content.size()));
        if (is_link) archive_entry_copy_symlink(entry, content.c_str());
        REQUIRE(archive_write_header(writer, entry) >= ARCHIVE_WARN);
        if (!is_link) archive_write_data(writer, content.data(), content.size());
        archive_entry_free(entry);
    }
    REQUIRE(archive_write_free(writer) == ARCHIVE_OK);
}

}  // namespace

TEST_CASE("zips are graded as folders are, and nothing in one reaches the disk") {
    const Classroom room;
    const fs::path in = room.hand_ins();
    const std::string right = room.right();
    const fs::path escaped = room.checkout().root() / "roofline.cpp";
    write_zip(in / "Åsa B.ZIP", {{"Übung 1/roofline.cpp", right},
                                 {"__MACOSX/Übung 1/._roofline.cpp", "resource fork"}});
    write_zip(in / "windows.zip", {{"\x9A"
                                    "bung\\roofline.cpp",
                                    right}});
    write_zip(in / "moodle/upload.zip", {{"roofline.cpp", right}});
    write_zip(in / "nested.zip", {{"inner.zip", read_file(in / "windows.zip")}});
    write_zip(in / "deep.zip", {{"nested.zip", read_file(in / "nested.zip")}});
    write_zip(in / "both.zip", {{"roofline.cpp", right}});
    room.hand_in("both/roofline.cpp", room.wrong());
    write_zip(in / "escape.zip", {{"../../roofline.cpp", right},
                                  {"..\\..\\roofline.cpp", right},
                                  {escaped.string(), right}});
    const fs::path solution = room.checkout().recipe("roofline").solution_folder() / "roofline.cpp";
    write_zip(in / "link.zip", {{"roofline.cpp", solution.string(), true}});
    write_zip(in / "large.zip", {{"roofline.cpp", std::string(8 << 20, ' ')}});
    std::vector<ZipEntry> many;
    many.reserve(65);
    for (int copy = 0; copy < 65; ++copy) {
        many.push_back({std::to_string(copy) + "/roofline.cpp", std::string(1 << 20, ' ')});
    }
    write_zip(in / "bomb.zip", many);
    room.hand_in("cut.zip", read_file(in / "both.zip").substr(0, 200));
    room.hand_in("cut-inside/upload.zip", "not a zip");

    room.graded();
    CHECK(read_file(room.out() / "statuses.csv") ==
          "student,roofline\n"
          "bomb,could-not-run\n"
          "both,ambiguous\n"
          "cut,could-not-run\n"
          "cut-inside,could-not-run\n"
          "deep,missing\n"
          "escape,missing\n"
          "large,could-not-run\n"
          "link,missing\n"
          "moodle,passed\n"
          "nested,passed\n"
          "windows,passed\n"
          "Åsa B,passed\n");
    CHECK_FALSE(fs::exists(escaped));
    CHECK_THAT(room.feedback("escape"), ContainsSubstring("points outside its zip"));
    CHECK_THAT(room.feedback("bomb"), ContainsSubstring("more than 64 MiB"));
    CHECK_THAT(room.feedback("deep"), ContainsSubstring("inside two other zips"));
}

}  // namespace course
