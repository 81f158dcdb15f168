#include "extensions/s3/s3_store.h"

#include <aws/core/Aws.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/core/config/EndpointResolver.h>
#include <aws/core/platform/Environment.h>
#include <aws/core/utils/stream/PreallocatedStreamBuf.h>
#include <aws/s3/S3Client.h>
#include <aws/s3/model/AbortMultipartUploadRequest.h>
#include <aws/s3/model/CompleteMultipartUploadRequest.h>
#include <aws/s3/model/CopyObjectRequest.h>
#include <aws/s3/model/CreateMultipartUploadRequest.h>
#include <aws/s3/model/DeleteObjectRequest.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <aws/s3/model/HeadObjectRequest.h>
#include <aws/s3/model/ListObjectsV2Request.h>
#include <aws/s3/model/PutObjectRequest.h>
#include <aws/s3/model/UploadPartRequest.h>
#include <openssl/crypto.h>
#include <unistd.h>

#include <absl/base/no_destructor.h>
#include <mutex>
#include <optional>

namespace bennu {
namespace {

namespace model = Aws::S3::Model;
using Reply = ObjectStore::Reply;

Reply::Status statusOf(const Aws::S3::S3Error& error) {
  using enum Aws::Http::HttpResponseCode;
  switch (error.GetResponseCode()) {
    case NOT_FOUND:
      return error.GetErrorType() == Aws::S3::S3Errors::NO_SUCH_BUCKET ? Reply::Status::Refused
                                                                       : Reply::Status::NotFound;
    case PRECONDITION_FAILED:
    case REQUESTED_RANGE_NOT_SATISFIABLE: return Reply::Status::ConditionFailed;
    case NOT_IMPLEMENTED: return Reply::Status::Refused;
    // S3 answers with a conflict when two conditional writes overlap, and asks for another attempt.
    case CONFLICT:
    case REQUEST_TIMEOUT:
    case TOO_MANY_REQUESTS: return Reply::Status::Transient;
    default: break;
  }
  const auto code = static_cast<int>(error.GetResponseCode());
  const bool isClientsFault = code >= 300 && code < 500;
  return error.ShouldRetry() || !isClientsFault ? Reply::Status::Transient : Reply::Status::Refused;
}

// The store's own message is left out, because it may quote the request's credentials.
template <typename Outcome>
Reply replyOf(const Outcome& outcome) {
  if (outcome.IsSuccess()) return {};
  const Aws::S3::S3Error& error = outcome.GetError();
  const auto code = static_cast<int>(error.GetResponseCode());
  if (code < 300)
    return {statusOf(error), "the store could not be reached (" + error.GetMessage() + ')'};
  std::string cause = "the store answered " + std::to_string(code) + ' ' + error.GetExceptionName();
  if (code == 403) cause += ". Check the credentials and their permissions";
  if (code == 301) cause += ". Set AWS_REGION to the bucket's region";
  return {statusOf(error), cause};
}

template <typename Request>
Request requestFor(const ObjectName& name) {
  Request request;
  request.SetBucket(name.bucket);
  request.SetKey(name.key);
  return request;
}

// The body of a request, which reads the caller's bytes where they are.
class Body {
 public:
  explicit Body(std::string_view bytes)
      : buffer_(reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data())), bytes.size()) {}

  [[nodiscard]] std::shared_ptr<Aws::IOStream> stream() {
    return std::make_shared<Aws::IOStream>(&buffer_);
  }

 private:
  Aws::Utils::Stream::PreallocatedStreamBuf buffer_;
};

// The SDK is never shut down, and OpenSSL is told not to be, because a database may be open while
// the process ends.
void startSdk() {
  static std::once_flag started;
  std::call_once(started, [] {
    OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
    static absl::NoDestructor<Aws::SDKOptions> options;
    options->httpOptions.compliantRfc3986Encoding = true;
    options->ioOptions.clientBootstrap_create_fn = [] {
      Aws::Crt::Io::EventLoopGroup loop(/*threadCount=*/1);
      Aws::Crt::Io::DefaultHostResolver resolver(loop, /*maxHosts=*/8, /*maxTTL=*/30);
      return std::make_shared<Aws::Crt::Io::ClientBootstrap>(loop, resolver);
    };
    Aws::InitAPI(*options);
  });
}

// The bundled curl knows only the certificates of the place where it was built.
std::string certificateFile() {
  for (const char* variable : {"AWS_CA_BUNDLE", "SSL_CERT_FILE"}) {
    if (std::string path = Aws::Environment::GetEnv(variable); !path.empty()) return path;
  }
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (::access(path, R_OK) == 0) return path;
  }
  return "";
}

Aws::S3::S3ClientConfiguration makeConfiguration() {
  Aws::S3::S3ClientConfiguration configuration;
  configuration.endpointOverride =
      Aws::Config::EndpointResolver::EndpointSource("s3", configuration.profileName);
  // Other stores than Amazon's seldom have a host name for each bucket.
  configuration.useVirtualAddressing = configuration.endpointOverride.empty();
  configuration.caFile = certificateFile();
  configuration.allowSystemProxy = configuration.endpointOverride.empty();
  configuration.maxConnections = 128;
  configuration.connectTimeoutMs = 3000;
  // A request is given up once it has moved less than a kilobyte a second for this long.
  configuration.requestTimeoutMs = 4000;
  configuration.lowSpeedLimit = 1024;
  configuration.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(0);
  // Waiting for "100 Continue" would double the time of a commit.
  configuration.disableExpectHeader = true;
  // Not every store understands the newer checksums, and Bennu's own objects carry theirs.
  configuration.checksumConfig.requestChecksumCalculation =
      Aws::Client::RequestChecksumCalculation::WHEN_REQUIRED;
  configuration.checksumConfig.responseChecksumValidation =
      Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
  return configuration;
}

class S3Store final : public ObjectStore {
 public:
  explicit S3Store(const Aws::S3::S3ClientConfiguration& configuration)
      : client_(configuration), patientConfiguration_(configuration) {
    patientConfiguration_.requestTimeoutMs = 120'000;
  }

  Reply get(const ObjectName& name, const Selection& selection, std::string& bytes) override {
    auto request = requestFor<model::GetObjectRequest>(name);
    if (selection.size > 0)
      request.SetRange("bytes=" + std::to_string(selection.offset) + '-' +
                       std::to_string(selection.offset + selection.size - 1));
    if (!selection.etag.empty()) request.SetIfMatch(selection.etag);
    request.SetResponseStreamFactory([&] {
      std::string room;
      room.reserve(selection.size);
      return Aws::New<std::stringstream>("bennu", std::move(room));
    });
    const model::GetObjectOutcome outcome = client_.GetObject(request);
    if (outcome.IsSuccess())
      bytes = std::move(dynamic_cast<std::stringstream&>(outcome.GetResult().GetBody())).str();
    return replyOf(outcome);
  }

  Reply head(const ObjectName& name, ObjectInfo& info) override {
    const auto outcome = client_.HeadObject(requestFor<model::HeadObjectRequest>(name));
    info.size = outcome.GetResult().GetContentLength();
    info.etag = outcome.GetResult().GetETag();
    return replyOf(outcome);
  }

  Reply put(const ObjectName& name, std::string_view bytes, bool mustBeAbsent) override {
    Body body(bytes);
    auto request = requestFor<model::PutObjectRequest>(name);
    request.SetBody(body.stream());
    request.SetContentType("application/octet-stream");
    if (mustBeAbsent) request.SetIfNoneMatch("*");
    return replyOf(client_.PutObject(request));
  }

  Reply copy(const ObjectName& from, const ObjectName& to) override {
    auto request = requestFor<model::CopyObjectRequest>(to);
    request.SetCopySource(from.bucket + '/' + from.key);
    return replyOf(patientClient().CopyObject(request));
  }

  Reply remove(const ObjectName& name) override {
    return replyOf(client_.DeleteObject(requestFor<model::DeleteObjectRequest>(name)));
  }

  Reply list(const ObjectName& prefix, const Query& query, std::string& token,
             std::vector<ObjectInfo>& objects) override {
    model::ListObjectsV2Request request;
    request.SetBucket(prefix.bucket);
    request.SetPrefix(prefix.key);
    if (!query.after.empty() && token.empty()) request.SetStartAfter(query.after);
    if (query.limit > 0) request.SetMaxKeys(query.limit);
    if (query.isOneLevel) request.SetDelimiter("/");
    if (!token.empty()) request.SetContinuationToken(token);
    const auto outcome = client_.ListObjectsV2(request);
    if (!outcome.IsSuccess()) return replyOf(outcome);

    const model::ListObjectsV2Result& page = outcome.GetResult();
    // The SDK takes an empty reply for an empty listing, which would make a database look older.
    if (page.GetName().empty())
      return {Reply::Status::Transient, "the store's listing was cut short"};
    for (const model::Object& object : page.GetContents())
      objects.push_back(
          {object.GetKey(), static_cast<std::uint64_t>(object.GetSize()), object.GetETag()});
    for (const model::CommonPrefix& folder : page.GetCommonPrefixes())
      objects.push_back({folder.GetPrefix()});
    token = page.GetIsTruncated() ? page.GetNextContinuationToken() : "";
    return {};
  }

  Reply beginUpload(const ObjectName& name, std::string& upload) override {
    auto request = requestFor<model::CreateMultipartUploadRequest>(name);
    request.SetContentType("application/octet-stream");
    const auto outcome = client_.CreateMultipartUpload(request);
    upload = outcome.GetResult().GetUploadId();
    return replyOf(outcome);
  }

  Reply putPart(const ObjectName& name, const std::string& upload, int number,
                std::string_view bytes, std::string& etag) override {
    Body body(bytes);
    auto request = requestFor<model::UploadPartRequest>(name);
    request.SetUploadId(upload);
    request.SetPartNumber(number);
    request.SetBody(body.stream());
    const auto outcome = client_.UploadPart(request);
    etag = outcome.GetResult().GetETag();
    return replyOf(outcome);
  }

  Reply finishUpload(const ObjectName& name, const std::string& upload,
                     std::span<const std::string> etags) override {
    model::CompletedMultipartUpload parts;
    int number = 0;
    for (const std::string& etag : etags)
      parts.AddParts(model::CompletedPart().WithPartNumber(++number).WithETag(etag));
    auto request = requestFor<model::CompleteMultipartUploadRequest>(name);
    request.SetUploadId(upload);
    request.SetMultipartUpload(std::move(parts));
    return replyOf(patientClient().CompleteMultipartUpload(request));
  }

  Reply abortUpload(const ObjectName& name, const std::string& upload) override {
    auto request = requestFor<model::AbortMultipartUploadRequest>(name);
    request.SetUploadId(upload);
    return replyOf(client_.AbortMultipartUpload(request));
  }

 private:
  // The store may take minutes to copy an object or to join its parts.
  const Aws::S3::S3Client& patientClient() {
    std::call_once(isPatientMade_, [&] { patient_.emplace(patientConfiguration_); });
    return *patient_;
  }

  Aws::S3::S3Client client_;
  Aws::S3::S3ClientConfiguration patientConfiguration_;
  std::once_flag isPatientMade_;
  std::optional<Aws::S3::S3Client> patient_;
};

}  // namespace

std::shared_ptr<ObjectStore> makeS3Store() {
  startSdk();
  return std::make_shared<S3Store>(makeConfiguration());
}

}  // namespace bennu
