// A thread that takes half of a job off the caller's hands, with no allocation for each job.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

namespace afterglow::render {

class SecondThread {
public:
    SecondThread() = default;
    ~SecondThread() {
        change([&] { stopping_ = true; });
        thread_.join();
    }
    SecondThread(const SecondThread&) = delete;
    SecondThread& operator=(const SecondThread&) = delete;

    /// Calls `job(0)` here and `job(1)` there, and returns when both have. It must not throw.
    template <typename Job>
    void share(const Job& job) {
        change([&] {
            run_ = [](const void* given) { (*static_cast<const Job*>(given))(1); };
            job_ = &job;
        });
        job(0);
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return job_ == nullptr; });
    }

private:
    template <typename Change>
    void change(const Change& make) {
        const std::scoped_lock lock(mutex_);
        make();
        changed_.notify_all();
    }

    void serve() {
        std::unique_lock lock(mutex_);
        while (!stopping_) {
            if (job_ != nullptr) {
                run_(job_);
                job_ = nullptr;
                changed_.notify_all();
            }
            changed_.wait(lock);
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    void (*run_)(const void* job) = nullptr;
    const void* job_ = nullptr;
    bool stopping_ = false;
    std::thread thread_{&SecondThread::serve, this};
};

} // namespace afterglow::render
