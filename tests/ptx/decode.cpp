// From a kernel's statements to instructions, with every name resolved.

#include <algorithm>
#include <cctype>
#include <map>
#include <ranges>
#include <set>
#include <span>

#include "tests/ptx/kernel.hpp"
#include "tests/ptx/machine.hpp"
#include "tests/ptx/memory.hpp"

namespace goku::ptx {
namespace {

using Name = std::string_view;
using Words = std::span<const Name>;

bool is_number(Name word) { return word[0] == '-' || std::isdigit(word[0]) != 0; }

/// A float is written as its bits, after 0f or 0d.
Word number(Name word) {
  const bool is_float = word.size() > 2 && Name("fFdD").find(word[1]) != Name::npos;
  return std::stoull(std::string(word.substr(is_float ? 2 : 0)), nullptr, is_float ? 16 : 0);
}

std::size_t round_up(std::size_t bytes, std::size_t to) { return (bytes + to - 1) / to * to; }

/// A declaration such as `.shared .align 8 .b8 name[64]`.
struct Variable {
  Name name;
  std::size_t bytes = 1;
  std::size_t alignment = 1;

  explicit Variable(Words words) {
    for (auto word = words.begin(); name.empty(); ++word) {
      if (*word == ".align") {
        alignment = number(*++word);
      } else if ((*word)[0] != '.') {
        name = *word;
        if (word + 1 != words.end() && word[1] == "[")
          bytes *= word[2] == "]" ? 0 : number(word[2]);
      } else if (is_number(word->substr(2))) {
        bytes = number(word->substr(2)) / 8;
        alignment = std::max(alignment, bytes);
      }
    }
  }

  /// Appends the variable to a space that has `used` bytes, and returns the variable's offset.
  std::size_t place(std::size_t& used) const {
    const std::size_t offset = round_up(used, alignment);
    used = offset + bytes;
    return offset;
  }
};

/// The result, if any, and then the parameters.
std::vector<Variable> parameters_in(const Statement& head) {
  std::vector<Variable> parameters;
  for (auto word = head.begin(); word != head.end(); ++word) {
    if (*word == ".param") parameters.emplace_back(Words(word, head.end()));
  }
  return parameters;
}

struct Scope {
  /// Names of registers, and the stems of numbered ones.
  std::set<Name> declared;
  std::map<Name, int> registers;
};

class Decoder {
 public:
  Decoder(const Module& module, Name name) : module_(module) {
    kernel_.name = name;
    const Function& function = find_function(name);
    const Statement head = split_statements(function.head).front();
    for (const Variable& parameter : parameters_in(head)) {
      const std::size_t offset = parameter.place(kernel_.parameter_bytes);
      kernel_.parameters.push_back({offset, parameter.bytes});
      addresses_[parameter.name] = kParameterWindow + offset;
    }
    if (const auto bound = std::ranges::find(head, ".maxntid"); bound != head.end()) {
      kernel_.max_threads = int(number(bound[1]));
    }
    read_body(function, {}, false);
    kernel_.code.push_back({.flow = Flow::exit});
    if (dynamic_shared_ != Instruction::kNone) {
      kernel_.shared_bytes = round_up(kernel_.shared_bytes, 16);
      kernel_.constants.emplace_back(dynamic_shared_, kSharedWindow + kernel_.shared_bytes);
    }
  }

  Kernel take() { return std::move(kernel_); }

 private:
  [[nodiscard]] const Function& find_function(Name name) const {
    const auto found = module_.functions.find(name);
    if (found == module_.functions.end()) fault("no PTX defines ", name);
    return found->second;
  }

  void read_body(const Function& function, Scope arguments, bool is_called) {
    std::vector<Scope> outer = std::exchange(scopes_, {std::move(arguments)});
    std::map<Name, std::size_t> labels;
    std::vector<std::pair<std::size_t, Name>> jumps;
    for (const Statement& statement : split_statements(function.body)) {
      if (statement.back() == ":") {
        if (!labels.emplace(statement[0], kernel_.code.size()).second) {
          fault("the label ", statement[0], " repeats");
        }
      } else if (!read_declaration(statement)) {
        const Name target = read_instruction(statement, is_called);
        if (!target.empty()) jumps.emplace_back(kernel_.code.size() - 1, target);
      }
    }
    labels["ret"] = kernel_.code.size();
    for (const auto& [jump, label] : jumps) kernel_.code[jump].offset = long(labels.at(label));
    scopes_ = std::move(outer);
  }

  bool read_declaration(const Statement& words) {
    if (words[0] == "{") {
      scopes_.emplace_back();
    } else if (words[0] == "}") {
      scopes_.pop_back();
    } else if (words[0] == ".reg" || words[0] == ".param") {
      // A call's arguments are scalars, and so can live in registers.
      scopes_.back().declared.insert(words.begin() + 2, words.end());
    } else if (words[0] == ".shared") {
      const Variable variable(words);
      addresses_[variable.name] = kSharedWindow + variable.place(kernel_.shared_bytes);
    } else if (words[0] == ".local") {
      const Variable variable(words);
      addresses_[variable.name] = kLocalWindow + variable.place(kernel_.local_bytes);
    } else if (words[0] == ".pragma") {
      if (words[2] == "used_bytes_mask") used_bytes_ = number(words[3]);
    } else {
      return false;
    }
    return true;
  }

  /// Returns the label that it jumps to, if any.
  Name read_instruction(const Statement& statement, bool is_called) {
    Instruction instruction{.used_bytes = std::exchange(used_bytes_, ~0U),
                            .source = source_of(statement)};
    Words words = statement;
    if (words[0] == "@") {
      instruction.guard_negated = words[1] == "!";
      words = words.subspan(instruction.guard_negated ? 2 : 1);
      instruction.guard = register_for(words[0]);
      words = words.subspan(1);
    }
    Name opcode = words[0];
    Name target;
    if (opcode == "call.uni" && instruction.guard == Instruction::kNone) {
      inline_call(words.subspan(1));
      return {};
    }
    if (opcode == "bra" || opcode == "bra.uni" || (opcode == "ret" && is_called)) {
      instruction.flow = Flow::branch;
      target = words.back();
    } else if (opcode == "ret" || opcode == "exit") {
      instruction.flow = Flow::exit;
    } else {
      if (read_operands(words.subspan(1), opcode.substr(2).starts_with(".param"), instruction)) {
        opcode = "mov.b64";
      } else if (opcode == "mov.b64" && instruction.count == 3) {
        opcode = words[1] == "{" ? "unpack" : "pack";
      } else if (opcode.starts_with("mov.") && instruction.count != 2) {
        opcode = instruction.source;
      }
      if (!select_arithmetic(opcode, instruction) && !select_access(opcode, instruction) &&
          !select_collective(opcode, instruction)) {
        fault("unknown opcode ", opcode, " in ", demangled(kernel_.name));
      }
    }
    kernel_.code.push_back(instruction);
    return target;
  }

  /// Returns whether the instruction only moves a call's argument or result.
  bool read_operands(Words words, bool is_of_parameter, Instruction& instruction) {
    bool moves_argument = false;
    for (auto word = words.begin(); word != words.end(); ++word) {
      if (*word == "{" || *word == "}" || *word == "|") continue;
      if (*word != "[") {
        instruction.operands.at(instruction.count++) = register_for(*word);
        continue;
      }
      const Name base = word[1];
      if (word[2] == "+") instruction.offset = std::int64_t(number(word[3]));
      word = std::find(word, words.end(), "]");
      moves_argument = is_of_parameter && base[0] != '%' && !addresses_.contains(base);
      if (moves_argument && instruction.offset != 0) fault("a call passes a struct: ", base);
      (moves_argument ? instruction.operands.at(instruction.count++) : instruction.base) =
          register_for(base);
    }
    return moves_argument;
  }

  /// The operands of a call are `(result), function, (arguments)`.
  void inline_call(Words words) {
    Name name;
    std::vector<int> actual;
    for (const Name word : words) {
      if (module_.functions.contains(word)) {
        name = word;
      } else if (word != "(" && word != ")") {
        actual.push_back(register_for(word));
      }
    }
    const Function& function = find_function(name);
    Scope arguments;
    for (const Variable& formal : parameters_in(split_statements(function.head).front())) {
      arguments.declared.insert(formal.name);
      arguments.registers.emplace(formal.name, actual.at(arguments.registers.size()));
    }
    read_body(function, arguments, true);
  }

  int register_for(Name word) {
    if (is_number(word)) return constant(number(word));
    const Name stem = word.substr(0, word.find_last_not_of("0123456789") + 1);
    for (Scope& scope : scopes_ | std::views::reverse) {
      if (!scope.declared.contains(word) && !scope.declared.contains(stem)) continue;
      const auto [entry, is_new] = scope.registers.emplace(word, kernel_.registers);
      kernel_.registers += is_new ? 1 : 0;
      return entry->second;
    }
    if (word == "_") return kernel_.registers++;
    if (word == "WARP_SZ") return constant(kLanes);
    if (word[0] == '%') {
      const auto [entry, is_new] = specials_.emplace(word, kernel_.registers);
      if (is_new) kernel_.specials.emplace_back(kernel_.registers++, word);
      return entry->second;
    }
    return address_of(word);
  }

  int address_of(Name word) {
    if (addresses_.contains(word)) return constant(addresses_[word]);
    for (const Statement& declaration : module_.shared) {
      const Variable variable(declaration);
      if (variable.name != word) continue;
      if (variable.bytes > 0) {
        return constant(addresses_[word] = kSharedWindow + variable.place(kernel_.shared_bytes));
      }
      if (dynamic_shared_ == Instruction::kNone) dynamic_shared_ = kernel_.registers++;
      return dynamic_shared_;
    }
    fault("unknown name ", word, " in ", demangled(kernel_.name));
  }

  int constant(Word value) {
    const auto [entry, is_new] = constants_.emplace(value, kernel_.registers);
    if (is_new) kernel_.constants.emplace_back(kernel_.registers++, value);
    return entry->second;
  }

  const Module& module_;
  Kernel kernel_;
  std::vector<Scope> scopes_;
  std::map<Name, Address> addresses_;
  std::map<Name, int> specials_;
  std::map<Word, int> constants_;
  int dynamic_shared_ = Instruction::kNone;
  /// The mask of the last used_bytes_mask pragma, which applies to the next instruction.
  std::uint32_t used_bytes_ = ~0U;
};

}  // namespace

Kernel decode(const Module& module, std::string_view name) { return Decoder(module, name).take(); }

}  // namespace goku::ptx
