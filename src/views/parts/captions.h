#pragma once

// The words above and below a picture. A bare page gets only the banners, remarks, excuses and
// keys.

#include "subject/subject.h"
#include "views/parts/page.h"

namespace dim3viz {

/// "grid 3 × 2, block 10 × 6", and whether it stands in for an illegal launch.
std::string launch_title(const Subject& subject);

/// " (corrected)" or the like if the launch stands in for an illegal one, else nothing.
std::string stand_in_note(const Subject& subject);

void add_title(Page& page, const std::string& title);

/// The first of the findings, with its fix.
void add_banner(Page& page, const std::vector<Finding>& findings);

/// A title, and under it the gravest finding as a banner or, if all is well, the summary.
void add_heading(Page& page, const Subject& subject, const std::string& title,
                 const std::string& summary);

/// The same for a figure that is not about the launch. It may have small print under its summary.
void add_heading(Page& page, const std::string& title, const std::string& summary,
                 const std::string& small_print = "");

/// A line along the top, without which the picture would mislead.
void add_remark(Page& page, const std::string& remark);

/// A heading that says why there is no picture.
void add_excuse(Page& page, const std::string& title, const std::string& reason);

/// A card along the bottom: a line in bold, if there is one, over lines of code. It is left out if
/// formulas are off, or if it would squeeze the picture.
void add_code_card(Page& page, const Scene& scene, const std::string& lead,
                   const std::vector<std::string>& code, float least_height = 0);
float code_card_height(const Page& page, const std::string& lead,
                       const std::vector<std::string>& code);

/// The index arithmetic along the bottom, filled in for the selected thread.
void add_formulas(Page& page, const Subject& subject);

/// A number that a figure is about. With a colour, it is that colour's key as well.
struct Statistic {
  std::string value;
  std::string label;
  std::optional<Colour> colour;
};

/// In rows along the top.
void add_statistics(Page& page, const std::vector<Statistic>& statistics);

/// In a column on the right if the page is wide enough, else along the top.
void add_statistics_aside(Page& page, const std::vector<Statistic>& statistics);

/// "12.5%", or "100%".
std::string percent(double fraction);

}  // namespace dim3viz
