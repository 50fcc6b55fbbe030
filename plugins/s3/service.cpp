#include "s3/service.hpp"

#include <aws/core/Aws.h>
#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/auth/SSOCredentialsProvider.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/core/config/AWSProfileConfigLoader.h>
#include <aws/core/platform/Environment.h>
#include <fmt/core.h>

#include <filesystem>

namespace weir::s3 {
namespace {

/// Its threads must end before the process does, so it is shut down with its last user.
std::shared_ptr<void> started_sdk() {
  struct Started {
    std::mutex mutex;
    std::size_t users = 0;
    Aws::SDKOptions options;
  };
  static Started& sdk = *std::make_unique<Started>().release();
  const std::scoped_lock lock(sdk.mutex);
  sdk.options.cryptoOptions.initAndCleanupOpenSSL = false;  // Other plugins use it too.
  if (sdk.users == 0) Aws::InitAPI(sdk.options);
  ++sdk.users;
  return {&sdk, [](Started* started) {
            const std::scoped_lock last_lock(started->mutex);
            --started->users;
            if (started->users == 0) Aws::ShutdownAPI(started->options);
          }};
}

/// The first that isn't empty.
std::string first_given(std::initializer_list<std::string> choices) {
  const auto* found =
      std::ranges::find_if(choices, [](const std::string& choice) { return !choice.empty(); });
  return found == choices.end() ? "" : *found;
}

/// The SDK's libcurl would look among its own files.
std::string systems_authorities() {
  for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"}) {
    if (std::error_code missing; std::filesystem::exists(file, missing)) return file;
  }
  return "";
}

std::shared_ptr<Aws::Auth::AWSCredentialsProvider> credentials_in(const Options& options,
                                                                  const std::string& profile) {
  namespace auth = Aws::Auth;
  if (options.get<bool>("anonymous")) return std::make_shared<auth::AnonymousAWSCredentialsProvider>();
  if (const auto key = options.find<std::string>("access_key_id")) {
    return std::make_shared<auth::SimpleAWSCredentialsProvider>(
        *key, options.get<std::string>("secret_access_key"),
        options.find<std::string>("session_token").value_or(""));
  }
  // AWS's command line takes keys from the file `config` too, and its C++ SDK only from `credentials`.
  const bool has_chosen = options.has("profile");
  const bool has_keys_in_environment = !Aws::Environment::GetEnv("AWS_ACCESS_KEY_ID").empty();
  const auth::AWSCredentials in_config = Aws::Config::GetCachedConfigProfile(profile).GetCredentials();
  const bool is_only_in_config = !in_config.IsEmpty() && !Aws::Config::HasCachedCredentialsProfile(profile);
  if (is_only_in_config && (has_chosen || !has_keys_in_environment))
    return std::make_shared<auth::SimpleAWSCredentialsProvider>(in_config);
  if (!has_chosen) return std::make_shared<auth::DefaultAWSCredentialsProviderChain>();

  // The default chain would take the environment's keys first.
  struct ProfileChain : auth::AWSCredentialsProviderChain {
    explicit ProfileChain(const std::string& name) {
      AddProvider(std::make_shared<auth::ProfileConfigFileAWSCredentialsProvider>(name.c_str()));
      AddProvider(std::make_shared<auth::ProcessCredentialsProvider>(name));
      AddProvider(std::make_shared<auth::SSOCredentialsProvider>(name));
    }
  };
  return std::make_shared<ProfileChain>(profile);
}

bool is_passing(const S3Error& error) {
  const int status = status_of(error);
  // A 2xx is an answer that broke off.
  const bool has_no_answer =
      error.GetErrorType() == Aws::S3::S3Errors::NETWORK_CONNECTION || status / 100 == 2;
  return has_no_answer || status == 408 || status == 429 || (status >= 500 && status != 501) ||
         error.GetExceptionName() == "RequestTimeout";
}

}  // namespace

Address::Address(const std::string& url) {
  const std::size_t start = url.find("://") + 3;
  const std::size_t slash = std::min(url.find('/', start), url.size());
  bucket = url.substr(start, slash - start);
  key = url.substr(std::min(slash + 1, url.size()));
  if (bucket.empty()) throw mistake("it names no bucket").with_hint("write s3://BUCKET/KEY");
}

void Service::declare(Description& description) {
  description
      .optional<std::string>("endpoint",
                             "The URL of a server that is not AWS's. By default, AWS_ENDPOINT_URL.")
      .optional<std::string>("region", "By default, AWS_REGION, or the profile's.")
      .optional<std::string>("profile", "A profile in AWS's own files. By default, AWS_PROFILE.")
      .optional<std::string>("access_key_id",
                             "With the next, in place of the credentials that AWS's programs find.")
      .optional<std::string>("secret_access_key", "The secret of that key.")
      .secret()
      .optional<std::string>("session_token", "For a temporary key.")
      .secret()
      .option<bool>("anonymous", "Sends no credentials, for a public bucket.", "false")
      .option<std::int64_t>("retries",
                            "How often to try again after a 408, a 429, a 5xx or a lost connection.", "3")
      .option<double>("timeout", "For how many seconds the server may be silent.", "60")
      .optional<std::string>("ca_file", "A PEM file of the authorities to trust. By default, AWS_CA_BUNDLE.");
}

Service::Service(const Options& options, Services services)
    : options_(options),
      services_(services),
      retries_(Retries::count_in(options)),
      timeout_(Retries::timeout_in(options)) {
  const bool has_key = options.has("access_key_id");
  if (has_key != options.has("secret_access_key") || (options.has("session_token") && !has_key))
    throw mistake(R"(credentials need both "access_key_id" and "secret_access_key")");
}

void Service::connect() {
  using Aws::Environment::GetEnv;
  sdk_ = started_sdk();
  const auto option = [&](const char* name) { return options_.find<std::string>(name).value_or(""); };
  const std::string profile = first_given({option("profile"), Aws::Auth::GetConfigProfileName()});
  const auto in_profile = [&](const char* key) { return Aws::Config::GetCachedConfigValue(profile, key); };

  // Left to itself, it would ask EC2's metadata service for a region. A bucket tells its own.
  Aws::S3::S3ClientConfiguration settings(Aws::Client::ClientConfigurationInitValues{true});
  // The SDK's constructor leaves these two unset, and a copy reads them. Our credentials don't heed them.
  settings.credentialProviderConfig.imdsConfig.disableImds = true;
  settings.credentialProviderConfig.imdsConfig.disableImdsV1 = true;
  settings.region = first_given({option("region"), GetEnv("AWS_REGION"), GetEnv("AWS_DEFAULT_REGION"),
                                 in_profile("region"), "us-east-1"});
  settings.endpointOverride = first_given({option("endpoint"), GetEnv("AWS_ENDPOINT_URL_S3"),
                                           GetEnv("AWS_ENDPOINT_URL"), in_profile("endpoint_url")});
  settings.useVirtualAddressing = settings.endpointOverride.empty();
  settings.caFile = first_given(
      {option("ca_file"), GetEnv("AWS_CA_BUNDLE"), in_profile("ca_bundle"), systems_authorities()});
  settings.allowSystemProxy = true;
  settings.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(0);
  settings.requestTimeoutMs = static_cast<long>(timeout_.count() * 1000);
  settings.connectTimeoutMs = settings.requestTimeoutMs;
  settings.maxConnections = 100;
  settings.disableExpectHeader = true;  // It would cost each part a round trip.
  // Many servers other than AWS's refuse the newer checksums.
  settings.checksumConfig.requestChecksumCalculation = Aws::Client::RequestChecksumCalculation::WHEN_REQUIRED;
  settings.checksumConfig.responseChecksumValidation = Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
  credentials_ = credentials_in(options_, profile);
  configuration_ = std::move(settings);
}

const S3Client& Service::client_for(const std::string& bucket, Connections connections) {
  const std::scoped_lock lock(mutex_);
  if (!configuration_) connect();
  const std::string& region = regions_.try_emplace(bucket, configuration_.value().region).first->second;
  if (const auto found = clients_.find({region, connections}); found != clients_.end()) return found->second;
  Aws::S3::S3ClientConfiguration settings = configuration_.value();
  settings.region = region;
  return clients_.try_emplace({region, connections}, credentials_, nullptr, settings).first->second;
}

bool Service::learn_region(const std::string& bucket, const S3Error& error) {
  const Aws::Http::HeaderValueCollection& headers = error.GetResponseHeaders();
  const auto told = headers.find("x-amz-bucket-region");
  const bool is_misdirected = status_of(error) == 301 || status_of(error) == 400;
  if (!is_misdirected || told == headers.end()) return false;
  const std::scoped_lock lock(mutex_);
  std::string& region = regions_[bucket];
  const bool is_first_move = region == configuration_.value().region && region != told->second;
  if (is_first_move) region = told->second;
  return is_first_move;
}

bool Service::should_try_again(const std::string& bucket, const S3Error& error, Retries& retries) {
  services_.stop_if_cancelled();
  return learn_region(bucket, error) || (is_passing(error) && retries.wait());
}

Error Service::refusal(const std::string& bucket, const S3Error& error) const {
  const std::string& endpoint = configuration_.value().endpointOverride;
  const std::string server = endpoint.empty() ? "S3" : endpoint;
  const std::string& code = error.GetExceptionName();
  const int status = status_of(error);
  if (code == "NoSuchBucket") return failure(fmt::format("{} has no bucket {}", server, quote(bucket)));
  if (status == 412) {
    return failure("the object changed while it was read").with_hint("run the job again once it is complete");
  }
  if (status < 300) return failure(fmt::format("{} gave no whole answer: {}", server, error.GetMessage()));
  const std::string reason = code.empty() ? "" : fmt::format(", {}: {}", code, error.GetMessage());
  Error refused = failure(fmt::format("{} answered {}{}", server, status, reason));
  if (status != 401 && status != 403) return refused;
  refused.hint =
      credentials_->GetAWSCredentials().IsEmpty()
          ? R"(no credentials were sent: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, AWS_PROFILE, or "storage")"
          : "the credentials are wrong, or don't allow this";
  return refused;
}

}  // namespace weir::s3
