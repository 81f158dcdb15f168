#include "engine/pipelines/pipeline_options.h"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/common/name_suggestions.h"
#include "base/common/text.h"
#include "engine/statement/property.h"
#include "storage/bucket/bucket.h"

namespace bennu {
namespace {

// Returns the position of the option's value among `words`.
std::size_t choiceOf(const Property& option, std::initializer_list<std::string_view> words) {
  const auto* found = std::ranges::find(words, option.word());
  if (found == words.end()) {
    option.refuse(fmt::format("one of {}", fmt::join(words.begin(), words.end(), ", ")));
  }
  return found - words.begin();
}

std::string localPathOf(const Property& option) {
  (void)option.text();
  std::string path = option.path();
  if (isObjectUrl(path)) option.refuse("a file on this machine");
  return path;
}

// The next two messages leave the value out, because a secret may have been put there by mistake.
void setBrokers(PipelineDefinition& pipeline, const Property& option) {
  if (!RE2::FullMatch(option.text(), R"([\w.:,\[\] -]+)"))
    option.refuseHere(ErrorCode::BadProperty, "takes a list such as 'host1:9092,host2:9092'");
  pipeline.topic.brokers = option.text();
}

void setPasswordVariable(PipelineDefinition& pipeline, const Property& option) {
  if (!RE2::FullMatch(option.text(), R"([A-Za-z_]\w*)"))
    option.refuseHere(ErrorCode::BadProperty, "takes the name of an environment variable");
  pipeline.topic.passwordVariable = option.text();
}

void setTopic(PipelineDefinition& pipeline, const Property& option) {
  if (!RE2::FullMatch(option.text(), R"([\w.-]{1,249})"))
    option.refuse("a name of letters, digits, '.', '_' and '-'");
  pipeline.topic.name = option.text();
}

void setDelimiter(PipelineDefinition& pipeline, const Property& option) {
  pipeline.delimiter = option.character();
  if (pipeline.delimiter == '"') option.refuse("a character other than a quote");
}

struct PipelineOption {
  std::string_view name;
  void (*apply)(PipelineDefinition&, const Property&);
};

constexpr auto pipelineOptions = std::to_array<PipelineOption>({
    {"BROKERS", setBrokers},
    {"TOPIC", setTopic},
    {"FORMAT",
     [](PipelineDefinition& pipeline, const Property& option) {
       pipeline.format =
           static_cast<PipelineDefinition::Format>(choiceOf(option, {"JSON", "CSV", "DEBEZIUM"}));
     }},
    {"DELIMITER", setDelimiter},
    {"DATE_FORMAT", [](PipelineDefinition& pipeline,
                       const Property& option) { pipeline.datePattern = option.datePattern(); }},
    {"SECURITY_PROTOCOL",
     [](PipelineDefinition& pipeline, const Property& option) {
       (void)choiceOf(option, {"PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"});
       pipeline.topic.protocol = option.word();
     }},
    {"SASL_MECHANISM",
     [](PipelineDefinition& pipeline, const Property& option) {
       (void)choiceOf(option, {"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"});
       pipeline.topic.mechanism = option.word();
     }},
    {"USER", [](PipelineDefinition& pipeline,
                const Property& option) { pipeline.topic.user = option.text(); }},
    {"PASSWORD_FILE",
     [](PipelineDefinition& pipeline, const Property& option) {
       pipeline.topic.passwordFile = localPathOf(option);
     }},
    {"PASSWORD_VARIABLE", setPasswordVariable},
    {"CA_FILE", [](PipelineDefinition& pipeline,
                   const Property& option) { pipeline.topic.caFile = localPathOf(option); }},
    {"CERTIFICATE_FILE",
     [](PipelineDefinition& pipeline, const Property& option) {
       pipeline.topic.certificateFile = localPathOf(option);
     }},
    {"KEY_FILE", [](PipelineDefinition& pipeline,
                    const Property& option) { pipeline.topic.keyFile = localPathOf(option); }},
});

// A password is sent in the clear only if the statement asks for that.
void finishSecurity(KafkaTopic& topic, Position at) {
  const auto refuseIf = [&](bool isWrong, std::string_view reason) {
    if (isWrong) failAt(at, ErrorCode::BadProperty, "{}.", reason);
  };
  const bool hasUser = !topic.user.empty();
  const bool hasPassword = !topic.passwordFile.empty() || !topic.passwordVariable.empty();
  const bool hasTlsFiles =
      !topic.caFile.empty() || !topic.certificateFile.empty() || !topic.keyFile.empty();
  if (topic.protocol.empty() && hasUser) topic.protocol = "SASL_SSL";
  if (topic.protocol.empty()) topic.protocol = hasTlsFiles ? "SSL" : "PLAINTEXT";
  if (topic.mechanism.empty() && hasUser) topic.mechanism = "PLAIN";
  refuseIf(!topic.passwordFile.empty() && !topic.passwordVariable.empty(),
           "Give PASSWORD_FILE or PASSWORD_VARIABLE, not both");
  refuseIf(topic.protocol.starts_with("SASL") != hasUser || topic.mechanism.empty() == hasUser ||
               (hasUser && !hasPassword),
           "SASL needs a USER, a PASSWORD_FILE or PASSWORD_VARIABLE, and the protocol SASL_SSL or "
           "SASL_PLAINTEXT");
  refuseIf(hasPassword && !hasUser && topic.keyFile.empty(),
           "A password is for a USER or a KEY_FILE");
  refuseIf(hasTlsFiles && !topic.protocol.ends_with("SSL"),
           "CA_FILE, CERTIFICATE_FILE and KEY_FILE need the protocol SSL or SASL_SSL");
  refuseIf(topic.certificateFile.empty() != topic.keyFile.empty(),
           "CERTIFICATE_FILE and KEY_FILE go together");
}

}  // namespace

void applyPipelineOptions(const CommandContext& context, const ast::CreatePipeline& create,
                          PipelineDefinition& pipeline) {
  std::set<std::string> given;
  for (const auto& [name, value] : create.options) {
    const Property option(context, name, value ? &*value : nullptr);
    const auto* known = std::ranges::find(pipelineOptions, option.name(), &PipelineOption::name);
    if (known == pipelineOptions.end()) {
      std::vector<std::string> names;
      for (const PipelineOption& each : pipelineOptions) names.emplace_back(each.name);
      failAt(name.position, ErrorCode::BadProperty, "A pipeline has no option {}.{}",
             text::excerpt(option.name()), didYouMean(option.name(), names));
    }
    if (!given.insert(option.name()).second)
      option.refuseHere(ErrorCode::BadProperty, "is given twice");
    known->apply(pipeline, option);
  }
  const Position at = create.name.position;
  if (!given.contains("BROKERS") || !given.contains("TOPIC"))
    failAt(at, ErrorCode::BadProperty, "A pipeline needs BROKERS and a TOPIC.");
  if (given.contains("DELIMITER") && pipeline.format != PipelineDefinition::Format::Csv)
    failAt(at, ErrorCode::BadProperty, "DELIMITER is for FORMAT CSV.");
  if (given.contains("DATE_FORMAT") &&
      (create.isToKafka || pipeline.format == PipelineDefinition::Format::Debezium))
    failAt(at, ErrorCode::BadProperty, "DATE_FORMAT is for reading JSON or CSV.");
  if (create.isToKafka && pipeline.format != PipelineDefinition::Format::Json)
    failAt(at, ErrorCode::BadProperty, "A pipeline into Kafka has FORMAT JSON.");
  finishSecurity(pipeline.topic, at);
}

}  // namespace bennu
