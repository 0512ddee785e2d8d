#include "afterglow/vm/reference.hpp"

#include "check/usage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace afterglow::vm {
namespace {

/// What has no text of its own is another form of the entry before.
void add_entry(std::vector<ReferenceEntry>& entries, std::string form, const Help& help) {
    if (help.text.empty() && !entries.empty())
        entries.back().forms.push_back(std::move(form));
    else
        entries.push_back({{std::move(form)}, help});
}

void add_asset_form(std::vector<ReferenceEntry>& entries, const AssetKind& kind,
                    const AssetForm& form) {
    const std::string_view braces = form.properties.empty() ? ";" : " { … }";
    add_entry(entries,
              kind.single ? fmt::format("{}{}", kind.keyword, braces)
                          : fmt::format("{} name = {}{}", kind.keyword,
                                        form.name.empty() ? "\"file\"" : form.name, braces),
              form.help);
    if (!form.properties.empty() && entries.back().details.empty()) {
        std::string& table = entries.back().details;
        table = "| Property | Meaning |\n| --- | --- |\n";
        for (const PropertyRule& rule : form.properties)
            table += fmt::format("| `{}` | {} |\n", rule.name, rule.help);
    }
}

std::string anchor(std::string_view heading) {
    std::string text;
    for (const unsigned char character : heading)
        if (character == ' ' || std::isalnum(character) != 0)
            text += character == ' ' ? '-' : static_cast<char>(std::tolower(character));
    return text;
}

} // namespace

std::vector<ReferenceEntry> reference_entries(const Host& host) {
    std::vector<ReferenceEntry> entries;
    for (const check::Builtin& builtin : check::builtins()) {
        add_entry(
            entries, check::usage(builtin),
            {std::string(builtin.topic), std::string(builtin.help), std::string(builtin.example)});
    }
    for (const Function& function : host.functions) {
        add_entry(entries, check::usage(function), function.help);
        entries.back().classic = function.classic_only;
    }
    for (const Iterator& iterator : host.iterators) {
        add_entry(entries, check::usage(iterator), iterator.help);
        std::string fields;
        for (const std::string& detail : iterator.details)
            fields += fmt::format("{}`{}`", fields.empty() ? "" : ", ", detail);
        if (!fields.empty())
            entries.back().details = fmt::format("`details` may be left out. It has {}.\n", fields);
    }
    for (const AssetKind& kind : host.asset_kinds)
        for (const AssetForm& form : kind.forms)
            add_asset_form(entries, kind, form);
    for (const Constant& constant : host.constants)
        add_entry(entries, constant.name, constant.help);

    std::vector<std::string> topics;
    topics.reserve(entries.size());
    for (const ReferenceEntry& entry : entries)
        topics.push_back(entry.help.topic);
    std::ranges::stable_sort(entries, {}, [&](const ReferenceEntry& entry) {
        return std::ranges::find(topics, entry.help.topic);
    });
    return entries;
}

std::string reference_page(const Host& host) {
    std::string contents;
    std::string body;
    std::string topic;
    for (const ReferenceEntry& entry : reference_entries(host)) {
        if (entry.help.topic != topic) {
            topic = entry.help.topic;
            contents +=
                fmt::format("{}[{}](#{})", contents.empty() ? "" : " · ", topic, anchor(topic));
            body += fmt::format("\n## {}\n", topic);
        }
        for (const std::string& form : entry.forms)
            body += fmt::format("{}`{}`", &form == entry.forms.data() ? "\n**" : " ", form);
        body += fmt::format("**\n\n{}\n", entry.help.text);
        if (!entry.details.empty())
            body += '\n' + entry.details;
        if (const std::string& example = entry.help.example; !example.empty())
            body += fmt::format("\n```c\n{}{}```\n", example, example.ends_with('\n') ? "" : "\n");
    }
    return fmt::format(
        "# Reference\n\nEvery name that is built into Glow. A parameter with `=` or `?` "
        "may be left out.\nThis page is generated from the tables that the compiler "
        "uses.\n\n{}\n{}",
        contents, body);
}

} // namespace afterglow::vm
