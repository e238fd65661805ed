// The C function of a unit: a statement for each node, and a label for each block.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "headers/support.h"
#include "jit/emit/exits.h"

namespace rvm::jit {
namespace {

constexpr size_t kBlockWords = sizeof(RvmBlock) / sizeof(Value);
constexpr size_t kEnvWords = (sizeof(RvmHeader) + sizeof(RvmEnv)) / sizeof(Value);
constexpr size_t kArrayWords = (sizeof(RvmHeader) + offsetof(RvmArray, storage)) / sizeof(Value);
constexpr size_t kRoomInEmptyArray = 3;
// A line number is the unit's position, which the preprocessor fills in, followed by the digits of this plus the place.
constexpr uint32_t kFirstPlaceLine = 100'000;
constexpr uint32_t kLinesPerPosition = kFirstPlaceLine * 10;

const char* c_type(Representation representation) {
  switch (representation) {
    case Representation::Integer: return "long";
    case Representation::Float: return "double";
    case Representation::Truth: return "int";
    default: return "RvmValue";
  }
}

// Whether it is only another name for its input, or for nothing that exists.
bool has_no_variable(const Node& node) {
  return node.representation == Representation::None || node.is_refinement() || node.op == Op::Fit ||
         node.op == Op::Parameter || node.op == Op::Virtual || is_written_in_place(node);
}

class Writer {
 public:
  Writer(const Function& function, const EmitSettings& settings, EmittedUnit& unit)
      : function_(function),
        settings_(settings),
        unit_(unit),
        expressions_(function, unit.constants),
        exits_(expressions_, unit.exits) {
    for (const BasicBlock* block : function.blocks) labels_.emplace(block, labels_.size());
    function.each_node([&](const Node* node) {
      if (first_site_ == nullptr && node->has(kCalls)) first_site_ = node->pointer;
    });
    if (settings.profiled_site != nullptr) first_site_ = settings.profiled_site;
  }

  void write() {
    if (settings_.counts_calls) line("++TABLE[RVM_TABLE_CALLS]");
    if (first_site_ != nullptr) line(fmt::format("RVM_ENTER({})", site(first_site_)));
    const std::string entry = std::exchange(body_, "");
    for (const BasicBlock* block : function_.blocks) {
      size_t start = body_.size();
      if (!block->predecessors.empty()) body_ += fmt::format("b{}:;\n", labels_.at(block));
      for (const Node* phi : block->phis) {
        declare(*phi);
        variables_[phi->representation].push_back(name(phi) + "_next");
        line(fmt::format("{0} = {0}_next", name(phi)));
      }
      for (const Node* node : block->nodes) {
        write(*node);
        number_line(body_, start, node->origin);
        start = body_.size();
      }
    }
    const size_t ending = body_.size();
    write_ending();
    body_ += "}\n";
    number_line(body_, ending, nullptr);
    std::string opening = fmt::format("{} {{\n{}{}", signature(), declarations(), entry);
    number_line(opening, 0, nullptr);
    unit_.text = fmt::format("static RvmValue TABLE[{}];\n{}{}RVM_EXPORT_UNIT;\n",
                             RVM_TABLE_CONSTANTS + unit_.constants.size(), opening, body_);
  }

 private:
  std::string name(const Node* node) { return expressions_.operand(node); }
  void line(std::string_view statement) { body_ += fmt::format("  {};\n", statement); }
  void declare(const Node& node) { variables_[node.representation].push_back(name(&node)); }
  const char* unlink() const { return first_site_ != nullptr ? "RVM_LEAVE(); " : ""; }

  std::string site(const void* address) {
    return expressions_.from_table({Sort::Site, reinterpret_cast<RvmValue>(address) | RVM_SITE_COMPILED});
  }

  // For the profiler: makes the text from `start` on into one line, whose number tells where it comes from.
  void number_line(std::string& text, size_t start, const Origin* origin) {
    if (settings_.profiled_site == nullptr || start == text.size()) return;
    std::vector<Code*> place;
    for (; origin != nullptr; origin = origin->caller) place.push_back(origin->code);
    if (place.empty()) place.push_back(settings_.profiled_site->positions[0].code);
    const auto [known, is_new] = place_numbers_.emplace(place, unit_.places.size());
    if (is_new) unit_.places.push_back(place);
    std::replace(text.begin() + static_cast<ptrdiff_t>(start), text.end() - 1, '\n', ' ');
    text.insert(start, fmt::format("#line RVM_NUMBERED(RVM_POSITION, {})\n", kFirstPlaceLine + known->second));
  }

  std::string signature() const {
    std::string text = "static RvmValue UNIT(RvmValue code";
    for (uint32_t index = 0; index < function_.parameter_count; ++index) text += fmt::format(", RvmValue p{}", index);
    return text + ")";
  }

  std::string declarations() const {
    std::string text = fmt::format("  RvmRawValue raw[{}];\n  unsigned exit_id;\n", exits_.most_raw_values());
    if (first_site_ != nullptr)
      text += fmt::format("  struct {{ RvmLink link; RvmValue envs[{}]; }} frame;\n", env_slots_);
    for (const auto& [array, words] : arrays_) text += fmt::format("  RvmValue {}[{}];\n", array, words);
    for (const auto& [representation, names] : variables_)
      text += fmt::format("  {} {};\n", c_type(representation), fmt::join(names, ", "));
    return text;
  }

  void write_ending() {
    if (unwinds_) body_ += fmt::format("unwind: {}return RVM_UNWIND;\n", unlink());
    if (unit_.exits.exits.empty()) return;
    body_ += exits_.labels();
    body_ += fmt::format("leave: {}return rvm_exit(TABLE[RVM_TABLE_UNIT], exit_id, raw, {});\n", unlink(),
                         settings_.is_loop ? "p0" : "0");
  }

  void annotate(const Node& node) {
    if (!settings_.annotate || node.origin == nullptr) return;
    std::string comment = settings_.annotate(*node.origin);
    if (comment == last_comment_) return;
    body_ += fmt::format("  /* {} */\n", comment);
    last_comment_ = std::move(comment);
  }

  void write(const Node& node) {
    if (node.op == Op::Count && !settings_.counts_heat) return;
    if (!has_no_variable(node)) declare(node);
    if (node.op == Op::State ||
        (has_no_variable(node) && node.representation != Representation::None && !node.has(kExits)))
      return;
    annotate(node);
    if (node.has(kEndsBlock)) return write_end(node);
    if (node.has(kExits)) return write_guard(node);
    if (node.op == Op::NewArray) return write_array(node);
    if (node.op == Op::MakeEnv) return write_env(node);
    if (node.op == Op::PublishEnv) env_slots_ = std::max<int64_t>(env_slots_, node.number + 1);
    unwinds_ = unwinds_ || node.op == Op::PassOnUnwinding;
    if (node.has(kCalls)) line(fmt::format("frame.link.site = {}", site(node.pointer)));
    const std::string operation = expressions_.operation(node);
    const std::string statement = has_no_variable(node) ? operation : fmt::format("{} = {}", name(&node), operation);
    // The braces end the life of the list of arguments.
    line(node.has(kCalls) ? fmt::format("{{ {}; }}", statement) : statement);
  }

  void write_guard(const Node& node) {
    if (settings_.forces_exits)
      body_ += fmt::format("  if (rvm_must_force_exit()) {}\n", exits_.jump_for(node, ExitReason::Forced));
    const std::string condition = expressions_.operation(node);
    body_ += fmt::format("  if (RVM_UNLIKELY({})) {}\n", condition, exits_.jump_for(node, node.reason));
  }

  void write_array(const Node& node) {
    const size_t length = node.inputs.size();
    line(fmt::format("{} = rvm_new_array({}, {})", name(&node), length, length == 0 ? kRoomInEmptyArray : length));
    for (size_t index = 0; index < length; ++index) {
      line(fmt::format("RVM_WORD({}, {}) = {}", name(&node), kArrayWords + index, name(node.inputs[index])));
    }
  }

  void write_env(const Node& node) {
    std::vector<std::string> fields;
    for (const Node* input : node.inputs) fields.push_back(name(input));
    const std::span<const std::string> registers = std::span(fields).subspan(3);
    const std::string array = fmt::format("env{}", node.key);
    const size_t first_register = kBlockWords + kEnvWords;
    arrays_[array] = std::max(arrays_[array], first_register + registers.size());
    line(fmt::format("{} = rvm_make_env({} + {}, {}, {}, {}, {})", name(&node), array, kBlockWords, node.number,
                     fields[0], fields[1], fields[2]));
    for (size_t index = 0; index < registers.size(); ++index)
      line(fmt::format("{}[{}] = {}", array, first_register + index, registers[index]));
  }

  void write_end(const Node& node) {
    const std::vector<BasicBlock*>& successors = node.block->successors;
    const auto label = [&](size_t index) { return labels_.at(successors[index]); };
    if (node.op == Op::Jump) {
      const size_t edge = node.block->index_among_predecessors_of(successors[0]);
      for (const Node* phi : successors[0]->phis) line(fmt::format("{}_next = {}", name(phi), name(phi->inputs[edge])));
      line(fmt::format("goto b{}", label(0)));
    } else if (node.op == Op::Branch) {
      const char* hint = node.number == 0 ? "" : (node.number > 0 ? "RVM_LIKELY" : "RVM_UNLIKELY");
      line(fmt::format("if ({}({})) goto b{}; else goto b{}", hint, name(node.inputs[0]), label(0), label(1)));
    } else if (node.op == Op::Switch) {
      body_ += fmt::format("  switch ({}) {{\n", name(node.inputs[0]));
      for (size_t index = 1; index < node.inputs.size(); ++index)
        line(fmt::format("  case {}: goto b{}", name(node.inputs[index]), label(index - 1)));
      body_ += fmt::format("    default: goto b{};\n  }}\n", label(successors.size() - 1));
    } else if (node.op == Op::Return) {
      line(fmt::format("{}return {}", unlink(), name(node.inputs[0])));
    } else {
      body_ += fmt::format("  {}\n", exits_.jump_for(node, node.reason));
    }
  }

  const Function& function_;
  const EmitSettings& settings_;
  EmittedUnit& unit_;
  Expressions expressions_;
  ExitWriter exits_;
  std::unordered_map<const BasicBlock*, size_t> labels_;
  const void* first_site_ = nullptr;  // Without one, the activation is not put on the chain.
  std::map<std::vector<Code*>, size_t> place_numbers_;

  std::string body_;
  std::string last_comment_;
  std::map<Representation, std::vector<std::string>> variables_;
  std::map<std::string, size_t> arrays_;
  int64_t env_slots_ = 0;
  bool unwinds_ = false;
};

}  // namespace

EmittedUnit emit(const Function& function, const EmitSettings& settings) {
  EmittedUnit unit;
  Writer(function, settings, unit).write();
  return unit;
}

std::optional<NumberedPlace> place_of_line(uint32_t line) {
  if (line % kLinesPerPosition < kFirstPlaceLine) return std::nullopt;
  return NumberedPlace{line / kLinesPerPosition, line % kLinesPerPosition - kFirstPlaceLine};
}

std::string export_name(size_t position) { return fmt::format("rvm_unit{}", position); }

}  // namespace rvm::jit
