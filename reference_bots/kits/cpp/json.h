// As much JSON as the referee's lines need, so that there is no library to install.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

struct Json {
    std::string_view key;     // Its name in the object around it.
    std::string_view text;    // A number, a word, or a string with its escapes left in.
    std::vector<Json> items;  // Of an array or an object.

    const Json* find(std::string_view name) const {
        for (const Json& item : items) {
            if (item.key == name) return &item;
        }
        return nullptr;
    }

    const Json& operator[](std::string_view name) const {
        if (const Json* item = find(name)) return *item;
        throw std::runtime_error("the referee sent no " + std::string(name));
    }

    // Takes one value from the front of `rest`. The result points into the same characters.
    static Json take(std::string_view& rest) {
        Json value;
        const char first = next(rest);
        if (first == '{' || first == '[') {
            rest.remove_prefix(1);
            while (next(rest) != (first == '{' ? '}' : ']')) {
                const std::string_view key = first == '{' ? take(rest).text : "";
                value.items.emplace_back(take(rest)).key = key;
            }
            rest.remove_prefix(1);
        } else if (first == '"') {
            std::size_t end = 1;
            while (rest.at(end) != '"') end += rest[end] == '\\' ? 2 : 1;
            value.text = rest.substr(1, end - 1);
            rest.remove_prefix(end + 1);
        } else {
            value.text = rest.substr(0, rest.find_first_of(",]} ", 1));
            rest.remove_prefix(value.text.size());
        }
        return value;
    }

    static std::string quoted(std::string_view text) {
        std::string result = "\"";
        for (const char letter : text) {
            if (letter == '"' || letter == '\\') result += '\\';
            result += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
        return result + '"';
    }

private:
    static char next(std::string_view& rest) {
        while (rest.at(0) == ',' || rest[0] == ':' || rest[0] == ' ') rest.remove_prefix(1);
        return rest[0];
    }
};
