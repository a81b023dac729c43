import { reloadWhen } from "./poll.js";

for (const box of document.querySelectorAll("[data-job]")) {
  reloadWhen(box.dataset.job, (job) => {
    if (job.total) Object.assign(box.querySelector("progress"), { max: job.total, value: job.done });
    if (job.step) box.querySelector("p").textContent = job.step;
    return job.finished;
  });
}
